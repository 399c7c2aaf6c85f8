package io.counters.bench.parts;

import io.counters.Counters;
import io.counters.CountersException;
import io.counters.DistributedCountDownLatch;
import io.counters.bench.load.Parallel;
import io.counters.bench.load.Stopwatch;
import io.counters.bench.report.Figure;
import io.counters.core.DistributedCounters;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;

/** 1,000 clients, 50 at a time, each of which connects, counts one latch down and closes. */
final class ShortLivedClients {
    private static final String NAME = "short-lived";
    private static final int AT_A_TIME = 50;

    private ShortLivedClients() {}

    static void run(Trial trial) throws Exception {
        int clients = trial.pace().scaled(1_000);
        try (Counters coordinator = trial.open()) {
            DistributedCountDownLatch latch = coordinator.createCountDownLatch(NAME, clients);
            var succeeded = new LongAdder();
            var failed = new AtomicBoolean();
            var watch = new Stopwatch();
            Parallel.forEach(clients, AT_A_TIME, i -> {
                try (Counters client = DistributedCounters.open(trial.uri())) {
                    client.getCountDownLatch(NAME).countDown();
                    succeeded.increment();
                } catch (CountersException e) {
                    if (!failed.getAndSet(true)) {
                        trial.progress("the first failure: " + e);
                    }
                }
            });
            double seconds = watch.seconds();
            trial.report(
                    AT_A_TIME + " at a time",
                    List.of(
                            Figure.of("succeeded", succeeded.doubleValue()).atLeast(clients),
                            Figure.of("count left", (double) latch.getCount()).atMost(0),
                            Figure.of("seconds", seconds)));
        }
    }
}
