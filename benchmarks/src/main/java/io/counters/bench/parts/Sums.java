package io.counters.bench.parts;

import io.counters.Counters;
import io.counters.ShardedCounter;
import io.counters.ShardedCounterOptions;
import io.counters.bench.load.Parallel;
import io.counters.bench.load.Totals;
import io.counters.bench.report.Figure;
import io.counters.servers.BareStore;
import io.counters.spi.Store;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The store calls behind a dashboard's reads of sharded counters. */
final class Sums {
    private static final int COUNTERS = 200;
    private static final int SHARDS = 4;
    private static final int CACHED_SUMS = 1_000;

    private Sums() {}

    static void run(Trial trial) throws Exception {
        List<String> names =
                IntStream.range(0, COUNTERS).mapToObj(i -> "sums-" + i).toList();
        try (Counters writer = trial.open()) {
            var options = ShardedCounterOptions.defaults().withShards(SHARDS);
            Parallel.forEach(
                    COUNTERS,
                    16,
                    i -> writer.shardedCounter(names.get(i), options).increment());
        }
        var calls = new LongAdder();
        try (Store store = BareStore.open(trial.uri());
                Counters reader = Stores.client(store, (method, arguments) -> calls.increment())) {
            long total = reader.sums(names).values().stream()
                    .mapToLong(Long::longValue)
                    .sum();
            Totals.check("the sum of sums", COUNTERS, total);
            long forSums = calls.sum();

            // Long enough to stay warm however slow the store is.
            var longLived = ShardedCounterOptions.defaults().withCacheMaxAge(Duration.ofMinutes(1));
            ShardedCounter counter = reader.shardedCounter(names.get(0), longLived);
            Totals.check("the cold cached sum", 1, counter.cachedSum());
            calls.reset();
            long cached =
                    LongStream.generate(counter::cachedSum).limit(CACHED_SUMS).sum();
            Totals.check("the sum of cached sums", CACHED_SUMS, cached);
            trial.report(
                    SHARDS + " shards each",
                    List.of(
                            Figure.of("store calls for sums of 200", (double) forSums)
                                    .atMost(5),
                            Figure.of("store calls for 1,000 warm cachedSums", calls.doubleValue())
                                    .atMost(0)));
        }
    }
}
