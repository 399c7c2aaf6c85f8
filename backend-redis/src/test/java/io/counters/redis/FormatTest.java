package io.counters.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.CounterKind;
import io.counters.Counters;
import io.counters.core.DistributedCounters;
import io.counters.servers.RedisServer;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Condition;
import io.counters.spi.Effect;
import io.counters.spi.Outcome;
import io.counters.spi.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FormatTest {
    private static final Instant RECORDED = Instant.parse("2026-12-25T00:00:00Z");

    @Test
    void dataRecordedInFormat1OpensWhole() throws IOException {
        RedisServer redis = Fixtures.REDIS.get();
        String uri = redis.uri() + "?prefix=recorded:";
        // Each line is a command, with tabs between its words and a full stop after them.
        Files.readAllLines(Path.of("src/test/resources/io/counters/redis/format-1.txt"))
                .forEach(line ->
                        redis.command(line.substring(0, line.length() - 2).split("\t", -1)));

        try (Store store = Fixtures.open(uri)) {
            Cell cell =
                    store.read(Set.of("default/long/-/orders"), Fixtures.soon()).get("default/long/-/orders");
            Change last = new Change(
                    cell.key(),
                    cell.epoch(),
                    4412619368970917150L,
                    1798156800000002L,
                    RECORDED,
                    Condition.NONE,
                    Effect.NONE,
                    true);
            assertThat(store.apply(last, Fixtures.soon())).isEqualTo(new Outcome.Applied(105));
        }
        try (Counters counters = DistributedCounters.builder()
                .uri(uri)
                .clock(Clock.fixed(RECORDED, ZoneOffset.UTC))
                .timeout(Fixtures.LONG)
                .build()) {
            var orders = counters.atomicLong("orders");
            assertThat(counters.admin().list(CounterKind.ATOMIC_LONG, "")).containsExactly("orders");
            assertThat(orders.add(5, "first é")).isEqualTo(105);
            assertThat(orders.increment()).isEqualTo(107);

            assertThat(counters.idSequence("ids", 10).next()).isEqualTo(11);

            var views = counters.shardedCounter("views");
            assertThat(views.shards()).isEqualTo(4);
            assertThat(views.add(3, "visit")).isFalse();
            assertThat(views.sum()).isEqualTo(10);

            var job = counters.getCountDownLatch("job é");
            assertThat(job.finishedTasks()).containsExactly("task 1");
            assertThat(job.countDown("task 1")).isFalse();
            assertThat(job.countDown("last")).isTrue();
            assertThat(job.getCount()).isZero();
        }
    }
}
