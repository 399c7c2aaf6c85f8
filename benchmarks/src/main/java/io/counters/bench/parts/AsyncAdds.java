package io.counters.bench.parts;

import io.counters.Counters;
import io.counters.DistributedAtomicLong;
import io.counters.bench.load.Score;
import io.counters.bench.load.Stopwatch;
import io.counters.bench.load.Totals;
import io.counters.bench.report.Figure;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.DoubleStream;

/** One thread's {@code addAsync} on one counter. An add counts once its future has completed. */
final class AsyncAdds {
    private static final int IN_FLIGHT = 10_000;

    private final DistributedAtomicLong counter;
    private long acknowledged;

    private AsyncAdds(DistributedAtomicLong counter) {
        this.counter = counter;
    }

    static void run(Trial trial) throws Exception {
        try (Counters counters = trial.open()) {
            var adds = new AsyncAdds(counters.atomicLong("async"));
            adds.rate(trial.pace().warmUpSeconds() / 5);
            double[] rates = DoubleStream.generate(() -> adds.rate(trial.pace().roundSeconds()))
                    .limit(trial.pace().rounds())
                    .toArray();
            Totals.check("the counter", adds.acknowledged, adds.counter.get());
            trial.report(
                    "addAsync", List.of(Figure.of("adds/s", Score.median(rates)).atLeast(500_000)));
        }
    }

    private double rate(double seconds) {
        Deque<CompletableFuture<Long>> pending = new ArrayDeque<>();
        var watch = new Stopwatch();
        long adds = 0;
        for (; watch.seconds() < seconds; adds++) {
            if (pending.size() == IN_FLIGHT) {
                pending.remove().join();
            }
            pending.add(counter.addAsync(1));
        }
        pending.forEach(CompletableFuture::join);
        acknowledged += adds;
        return adds / watch.seconds();
    }
}
