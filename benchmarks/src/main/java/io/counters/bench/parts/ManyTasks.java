package io.counters.bench.parts;

import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.bench.load.Stopwatch;
import io.counters.bench.load.Totals;
import io.counters.bench.report.Figure;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** A latch of 100,000 named tasks, each reported twice: the last tenth's cost against the first's. */
final class ManyTasks {
    private static final int CHUNKS = 100;
    private static final int TENTH = CHUNKS / 10;

    private ManyTasks() {}

    static void run(Trial trial) throws Exception {
        int chunk = trial.pace().scaled(1_000);
        try (Counters counters = trial.open()) {
            countDown(counters, "tasks-warm", 2 * TENTH, chunk);
            trial.progress("warmed up");
            double[] seconds = countDown(counters, "tasks", CHUNKS, chunk);
            double first = Arrays.stream(seconds, 0, TENTH).sum();
            double last = Arrays.stream(seconds, CHUNKS - TENTH, CHUNKS).sum();
            trial.report(
                    "100,000 tasks",
                    List.of(
                            Figure.of("first 10,000, s", first),
                            Figure.of("last 10,000, s", last),
                            Figure.of("last ÷ first", last / first).atMost(2),
                            Figure.of(
                                    "reports/s",
                                    2.0
                                            * CHUNKS
                                            * chunk
                                            / Arrays.stream(seconds).sum())));
        }
    }

    /** Returns each chunk's seconds. */
    private static double[] countDown(Counters counters, String name, int chunks, int chunk) {
        DistributedCountDownLatch latch = counters.createCountDownLatch(name, (long) chunks * chunk);
        double[] seconds = new double[chunks];
        for (int i = 0; i < chunks; i++) {
            var watch = new Stopwatch();
            Totals.check("the number of first reports that counted", chunk, report(latch, i * chunk, chunk));
            Totals.check("the number of second reports that counted", 0, report(latch, i * chunk, chunk));
            seconds[i] = watch.seconds();
            Totals.check("the latch's count", (chunks - i - 1L) * chunk, latch.getCount());
        }
        return seconds;
    }

    private static long report(DistributedCountDownLatch latch, int first, int tasks) {
        List<CompletableFuture<Boolean>> reports = IntStream.range(first, first + tasks)
                .mapToObj(task -> latch.countDownAsync("task-" + task))
                .toList();
        return reports.stream().filter(CompletableFuture::join).count();
    }
}
