package io.counters.bench.parts;

import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.bench.clients.Backend;
import io.counters.bench.load.Client;
import io.counters.bench.load.Score;
import io.counters.bench.load.Stopwatch;
import io.counters.bench.load.Totals;
import io.counters.bench.report.Figure;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The time from the start of a latch's last {@code countDown} until a waiter in another client wakes. */
final class WakeUp {
    private static final int SAMPLES = 41;
    private static final int POLL_CAP_MILLIS = 250;
    private static final Set<Backend> WATCHING = Set.of(Backend.ETCD, Backend.POSTGRESQL, Backend.REDIS);

    private record Millis(double wake, double plainWrite) {}

    private final Counters worker;
    private final Counters waiter;
    private final Client plain;

    private WakeUp(Counters worker, Counters waiter, Client plain) {
        this.worker = worker;
        this.waiter = waiter;
        this.plain = plain;
    }

    static void run(Trial trial) throws Exception {
        try (Counters worker = trial.open();
                Counters waiter = trial.open();
                Client plain = trial.store().baseline(trial.uri()).connect().call()) {
            plain.create(List.of("wake"));
            var wakeUp = new WakeUp(worker, waiter, plain);
            var warmUp = new Stopwatch();
            for (int pass = 0; warmUp.seconds() < trial.pace().warmUpSeconds() / 8; pass++) {
                wakeUp.sample("wake-warm-" + pass, SAMPLES, 0, 1);
            }
            // After a second of waiting, polls have slowed to their cap.
            Millis median = wakeUp.sample("wake", trial.pace().scaled(SAMPLES), 1_000, 25);
            Figure wake = Figure.of("wake-up ms", median.wake());
            Figure writes = Figure.of("in plain writes", median.wake() / median.plainWrite());
            boolean watches = WATCHING.contains(trial.store());
            trial.report(
                    watches ? "watch" : "poll",
                    List.of(
                            watches ? wake : wake.atMost(POLL_CAP_MILLIS),
                            Figure.of("plain write ms", median.plainWrite()),
                            trial.store() == Backend.ETCD ? writes.atMost(3) : writes));
        }
    }

    private Millis sample(String name, int samples, long waitMillis, long pauseMillis) throws Exception {
        List<DistributedCountDownLatch> latches = new ArrayList<>();
        List<CompletableFuture<Long>> woken = new ArrayList<>();
        for (int i = 0; i < samples; i++) {
            latches.add(worker.createCountDownLatch(name + "-" + i, 2));
            latches.get(i).countDown();
            woken.add(waiter.getCountDownLatch(name + "-" + i).awaitAsync().thenApply(open -> System.nanoTime()));
        }
        Thread.sleep(waitMillis);
        long[] began = new long[samples];
        double[] writes = new double[samples];
        for (int i = 0; i < samples; i++) {
            Thread.sleep(pauseMillis);
            long before = System.nanoTime();
            plain.plainWrite("wake");
            writes[i] = (System.nanoTime() - before) / 1e6;
            Thread.sleep(pauseMillis);
            Totals.check(
                    "the number of waiters that woke early", 0, woken.get(i).isDone() ? 1 : 0);
            began[i] = System.nanoTime();
            latches.get(i).countDown();
        }
        double[] wakes = new double[samples];
        for (int i = 0; i < samples; i++) {
            wakes[i] = (woken.get(i).get(1, TimeUnit.MINUTES) - began[i]) / 1e6;
        }
        return new Millis(Score.median(wakes), Score.median(writes));
    }
}
