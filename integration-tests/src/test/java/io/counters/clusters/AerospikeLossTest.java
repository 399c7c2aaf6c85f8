package io.counters.clusters;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.Counters;
import io.counters.core.DistributedCounters;
import io.counters.servers.AerospikeCluster;
import java.time.Duration;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Measures what Aerospike itself loses when no node survives, which is why the fault run kills only one. */
@EnabledIfSystemProperty(named = "faults", matches = ".+", disabledReason = "a measurement, which bin/torture makes")
class AerospikeLossTest {
    private static final int WRITES = 1_000;
    /** Spreads the writes over more than the second for which Aerospike buffers them. */
    private static final int PAUSE_MILLIS = 3;

    @RepeatedTest(3)
    void killingTheOnlyNodeMayLoseWritesAndDoublesNone() throws InterruptedException {
        try (var aerospike = AerospikeCluster.builder().fileBacked().start();
                Counters counters = DistributedCounters.builder()
                        .uri(aerospike.uri())
                        .timeout(Duration.ofMinutes(1))
                        .build()) {
            var counter = counters.atomicLong("n");
            long[] acknowledged = new long[WRITES + 1];
            acknowledged[0] = System.nanoTime();
            for (int i = 1; i <= WRITES; i++) {
                assertThat(counter.increment()).isEqualTo(i);
                acknowledged[i] = System.nanoTime();
                Thread.sleep(PAUSE_MILLIS);
            }
            aerospike.kill();
            aerospike.restart();

            long kept = counter.get();
            assertThat(kept).isBetween(0L, (long) WRITES);
            System.out.printf(
                    "aerospike: kill -9 of the only node lost %d of %d acknowledged writes, those of the last %d ms%n",
                    WRITES - kept,
                    WRITES,
                    Duration.ofNanos(acknowledged[WRITES] - acknowledged[(int) kept])
                            .toMillis());
        }
    }
}
