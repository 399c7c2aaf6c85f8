package io.counters.bench.parts;

import io.counters.Counters;
import io.counters.ShardedCounter;
import io.counters.ShardedCounterOptions;
import io.counters.bench.load.Parallel;
import io.counters.bench.load.Stopwatch;
import io.counters.bench.load.Totals;
import io.counters.bench.report.Figure;
import io.counters.servers.BareStore;
import io.counters.spi.Store;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/** Twenty clients of one thread on one sharded counter, where a record takes five writes a second. */
final class SlowShards {
    private static final int CLIENTS = 20;
    private static final int TARGET_RATE = 90;
    private static final int PATIENCE_SECONDS = 40;
    private static final int MEASURED_SECONDS = 5;

    private final LongAdder adds = new LongAdder();
    private volatile boolean over;
    private double secondsToTarget;
    private double rate;

    private SlowShards() {}

    static void run(Trial trial) throws Exception {
        var defaults = ShardedCounterOptions.defaults();
        new SlowShards()
                .measure(trial, "20 shards", defaults.withShards(CLIENTS).withMaxShards(CLIENTS));
        new SlowShards().measure(trial, "growing from 1", defaults);
    }

    private void measure(Trial trial, String name, ShardedCounterOptions options) throws Exception {
        trial.progress(name);
        try (Store store = BareStore.open(trial.uri())) {
            var slow = new SlowRecords(store);
            Parallel.forEach(CLIENTS + 1, CLIENTS + 1, thread -> {
                if (thread == CLIENTS) {
                    observe();
                    return;
                }
                try (Counters client = Stores.client(store, slow)) {
                    ShardedCounter counter = client.shardedCounter(name, options);
                    while (!over) {
                        counter.increment();
                        adds.increment();
                    }
                }
            });
            try (Counters reader = Stores.client(store, slow)) {
                ShardedCounter counter = reader.shardedCounter(name);
                Totals.check("the sum", adds.sum(), counter.sum());
                Figure seconds = Figure.of("seconds to reach 90/s", secondsToTarget);
                trial.report(
                        name,
                        List.of(
                                options.shards() < CLIENTS ? seconds.atMost(30) : seconds,
                                Figure.of("adds/s from then on", rate).atLeast(TARGET_RATE),
                                Figure.of("shards", counter.shards())));
            }
        }
    }

    private void observe() throws InterruptedException {
        var watch = new Stopwatch();
        double latest = 0;
        while (latest < TARGET_RATE && watch.seconds() < PATIENCE_SECONDS) {
            latest = rateOver(1);
        }
        secondsToTarget = watch.seconds();
        rate = rateOver(MEASURED_SECONDS);
        over = true;
    }

    private double rateOver(int seconds) throws InterruptedException {
        var watch = new Stopwatch();
        long before = adds.sum();
        TimeUnit.SECONDS.sleep(seconds);
        return (adds.sum() - before) / watch.seconds();
    }
}
