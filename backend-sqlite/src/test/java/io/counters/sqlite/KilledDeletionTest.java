package io.counters.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.counters.CounterStatus;
import io.counters.Counters;
import io.counters.ShardedCounterOptions;
import io.counters.core.DistributedCounters;
import io.counters.spi.Store;
import io.counters.spi.StoreUri;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class KilledDeletionTest {
    private static final int SHARDS = 1_000;
    private static final int KILLED = 137;

    /** Deletes the counter, and dies with no clean-up half-way through its shards. */
    public static final class Victim {
        public static void main(String[] arguments) {
            Store store = new SqliteProvider().open(StoreUri.parse(arguments[0]));
            AtomicInteger removals = new AtomicInteger();
            Store doomed = (Store) Proxy.newProxyInstance(
                    Store.class.getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, parameters) -> {
                        if (method.getName().equals("remove") && removals.incrementAndGet() > SHARDS / 2) {
                            Runtime.getRuntime().halt(KILLED);
                        }
                        return method.invoke(store, parameters);
                    });
            Counters counters = DistributedCounters.builder().store(doomed).build();
            counters.admin().deleteShardedCounter("views").join();
        }
    }

    @Test
    @Timeout(300)
    void anotherProcessFinishesTheDeletionAndLeavesNoRecord(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("counters.db");
        String uri = "sqlite:" + file;
        try (Counters counters = DistributedCounters.builder()
                .uri(uri)
                .timeout(Duration.ofMinutes(1))
                .build()) {
            var views = counters.shardedCounter(
                    "views", ShardedCounterOptions.defaults().withShards(SHARDS));
            views.resize(SHARDS);
            for (int round = 0; rows(file, "cells") <= SHARDS; round++) {
                IntStream.range(round * SHARDS, (round + 1) * SHARDS)
                        .mapToObj(key -> views.addAsync(1, "key-" + key))
                        .toList()
                        .forEach(CompletableFuture::join);
            }
        }

        Process victim = ChildJvm.of(Victim.class, uri)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("victim.log").toFile())
                .start();
        assertThat(victim.waitFor()).isEqualTo(KILLED);
        assertThat(rows(file, "cells")).isEqualTo(SHARDS / 2 + 1);

        try (Counters counters = DistributedCounters.open(uri)) {
            assertThat(counters.shardedCounter("views").status()).isEqualTo(CounterStatus.DELETING);
            await().atMost(Duration.ofMinutes(2)).until(() -> rows(file, "cells") == 0);
        }
        assertThat(rows(file, "marks")).isZero();
    }

    private static int rows(Path file, String table) throws SQLException {
        return Integer.parseInt(
                Sql.rows(file, "SELECT count(*) FROM counters_" + table).get(0));
    }
}
