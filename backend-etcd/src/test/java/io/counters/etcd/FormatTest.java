package io.counters.etcd;

import static io.counters.etcd.Fixtures.ETCD;
import static io.counters.etcd.Fixtures.LONG;
import static io.counters.etcd.Fixtures.jetcd;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.counters.Counters;
import io.counters.core.DistributedCounters;
import io.etcd.jetcd.Client;
import java.io.InputStream;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Iterator;
import org.junit.jupiter.api.Test;

class FormatTest {
    private static final Instant RECORDED = Instant.parse("2026-12-25T12:00:00Z");

    @Test
    void dataRecordedInFormat1OpensWhole() throws Exception {
        load("format-1.txt");

        try (Counters counters = DistributedCounters.builder()
                .uri(ETCD.get().uri())
                .namespace("recorded")
                .clock(Clock.fixed(RECORDED.plusSeconds(60), ZoneOffset.UTC))
                .timeout(LONG)
                .build()) {
            assertThat(counters.atomicLong("orders").add(5, "request-1")).isEqualTo(105);
            assertThat(counters.atomicLong("orders").increment()).isEqualTo(107);

            var striped = counters.atomicLong("hot");
            assertThat(striped.increment()).isEqualTo(43);
            assertThat(striped.getAndSet(0)).isEqualTo(43);

            assertThat(counters.idSequence("ids", 10).next()).isEqualTo(11);
            assertThat(counters.shardedCounter("views").add(3, "visit-1")).isFalse();
            assertThat(counters.shardedCounter("views").sum()).isEqualTo(10);
            assertThat(counters.shardedCounter("views").shards()).isEqualTo(4);

            var job = counters.getCountDownLatch("job é#1");
            assertThat(job.countDown("b")).isFalse();
            assertThat(job.getCount()).isOne();
            assertThat(job.finishedTasks()).containsExactlyInAnyOrder("a", "b");
        }
    }

    // Keys and values are on alternate lines, as etcdctl prints them.
    private static void load(String resource) throws Exception {
        try (InputStream in = FormatTest.class.getResourceAsStream(resource);
                Client client = jetcd(ETCD.get()).build()) {
            Iterator<String> lines =
                    new String(in.readAllBytes(), UTF_8).lines().iterator();
            while (lines.hasNext()) {
                client.getKVClient()
                        .put(Keys.bytes(lines.next()), Keys.bytes(lines.next()))
                        .get();
            }
        }
    }
}
