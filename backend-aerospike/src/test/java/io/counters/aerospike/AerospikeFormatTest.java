package io.counters.aerospike;

import static io.counters.servers.AerospikeCluster.NAMESPACE;
import static org.assertj.core.api.Assertions.assertThat;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import com.aerospike.client.Value;
import io.counters.Counters;
import io.counters.core.DistributedCounters;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

class AerospikeFormatTest {
    @Test
    void dataRecordedInFormat1OpensWhole() throws IOException {
        load("format-1.yaml");

        try (Counters counters = DistributedCounters.builder()
                .uri(TestCluster.get().uri() + "?set=recorded")
                .clock(Clock.fixed(Steps.NOW, ZoneOffset.UTC))
                .timeout(TestCluster.PATIENCE)
                .build()) {
            var orders = counters.atomicLong("orders");
            assertThat(orders.get()).isEqualTo(106);
            assertThat(orders.add(5, "spilled")).isEqualTo(105);
            assertThat(orders.add(1, "in the head")).isEqualTo(106);
            assertThat(orders.increment()).isEqualTo(107);

            assertThat(counters.idSequence("ids", 10).next()).isEqualTo(11);

            var views = counters.shardedCounter("views");
            assertThat(views.shards()).isEqualTo(4);
            assertThat(views.add(3, "visit")).isFalse();
            assertThat(views.sum()).isEqualTo(10);

            var job = counters.getCountDownLatch("job é");
            assertThat(job.finishedTasks()).containsExactlyInAnyOrder("spilled é", "in the head");
            assertThat(job.countDown("spilled é")).isFalse();
            assertThat(job.getCount()).isEqualTo(1);
            assertThat(job.countDown("last")).isTrue();
            assertThat(job.getCount()).isZero();
        }
    }

    // The file maps each set to its records' keys, and each key to its bins.
    private static void load(String resource) throws IOException {
        try (AerospikeClient client = TestCluster.client();
                InputStream in = AerospikeFormatTest.class.getResourceAsStream(resource)) {
            Map<String, Map<String, Map<String, Object>>> sets = new Yaml().load(in);
            sets.forEach((set, records) -> records.forEach((key, bins) -> bins.forEach((name, value) -> {
                Value stored = Value.get(value instanceof Map<?, ?> map ? ordered(map) : value);
                client.put(null, new Key(NAMESPACE, set, key), new Bin(name, stored));
            })));
        }
    }

    private static Map<Object, Object> ordered(Map<?, ?> map) {
        return new TreeMap<>(map);
    }
}
