package io.counters.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.counters.Counters;
import io.counters.core.DistributedCounters;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class HBaseFormatTest {
    private static final Clock RECORDED = Clock.fixed(Instant.parse("2026-12-25T12:00:00Z"), ZoneOffset.UTC);

    @Test
    void dataRecordedInFormat1OpensWhole() throws IOException {
        load("format-1.tsv");

        try (Counters counters = DistributedCounters.builder()
                .store(TestCluster.borrowed())
                .namespace("recorded")
                .clock(RECORDED)
                .timeout(TestCluster.PATIENCE)
                .build()) {
            var orders = counters.atomicLong("orders");
            assertThat(orders.get()).isEqualTo(106);
            assertThat(orders.add(5, "request-1")).isEqualTo(105);
            assertThat(orders.increment()).isEqualTo(107);

            assertThat(counters.idSequence("ids", 10).next()).isEqualTo(11);

            var views = counters.shardedCounter("views");
            assertThat(views.shards()).isEqualTo(4);
            assertThat(views.add(3, "visit-1")).isFalse();
            assertThat(views.sum()).isEqualTo(10);

            var job = counters.getCountDownLatch("job é");
            assertThat(job.finishedTasks()).containsExactlyInAnyOrder("a", "b");
            assertThat(job.countDown("a")).isFalse();
            assertThat(job.getCount()).isEqualTo(1);
        }
    }

    // Each line is a row key, a column and a value, as HBase's shell prints them.
    private static void load(String resource) throws IOException {
        try (InputStream in = HBaseFormatTest.class.getResourceAsStream(resource)) {
            new String(in.readAllBytes(), UTF_8).lines().forEach(line -> {
                String[] parts = line.split("\t", 3);
                byte[][] column = CellUtil.parseColumn(Bytes.toBytesBinary(parts[1]));
                Put put = new Put(Bytes.toBytesBinary(parts[0]));
                TestCluster.table()
                        .put(put.addColumn(column[0], column[1], Bytes.toBytesBinary(parts[2])))
                        .join();
            });
        }
    }
}
