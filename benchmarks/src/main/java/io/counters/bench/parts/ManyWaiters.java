package io.counters.bench.parts;

import io.counters.Counters;
import io.counters.bench.load.Parallel;
import io.counters.bench.load.Totals;
import io.counters.bench.report.Figure;
import io.counters.servers.BareStore;
import io.counters.spi.Store;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The threads and the reads of a client with ten waiters on each of 1,000 latches. */
final class ManyWaiters {
    private static final int WAITERS_EACH = 10;

    /** Longer than the slow poll behind a watch. */
    private static final long OBSERVED_MILLIS = 2_500;

    private ManyWaiters() {}

    static void run(Trial trial) throws Exception {
        int latches = trial.pace().scaled(1_000);
        var reads = new LongAdder();
        var cellsRead = new LongAdder();
        try (Counters worker = trial.open()) {
            Parallel.forEach(latches, 16, i -> worker.createCountDownLatch(name(i), 1));
            Set<Thread> others = Thread.getAllStackTraces().keySet();
            try (Store store = BareStore.open(trial.uri());
                    Counters client = Stores.client(store, (method, arguments) -> {
                        reads.increment();
                        cellsRead.add(arguments[0] instanceof Collection<?> keys ? keys.size() : 1);
                    })) {
                List<CompletableFuture<Void>> waits = new ArrayList<>(await(client, 0, latches / 10));
                double threadsForTenth = threadsBesides(others, trial);
                waits.addAll(await(client, latches / 10, latches));
                reads.reset();
                cellsRead.reset();
                Thread.sleep(OBSERVED_MILLIS);
                double threads = threadsBesides(others, trial);
                List<Figure> figures = List.of(
                        Figure.of("threads at a tenth", threadsForTenth),
                        Figure.of("threads", threads).atMost(250),
                        Figure.of("store reads/s", reads.doubleValue() * 1_000 / OBSERVED_MILLIS),
                        Figure.of("latches a read", cellsRead.doubleValue() / reads.doubleValue())
                                .atLeast(10));

                Totals.check(
                        "the number of waiters that woke early",
                        0,
                        waits.stream().filter(Future::isDone).count());
                Parallel.forEach(
                        latches, 16, i -> worker.getCountDownLatch(name(i)).countDown());
                CompletableFuture.allOf(waits.toArray(CompletableFuture<?>[]::new))
                        .get(1, TimeUnit.MINUTES);
                trial.report("10,000 on 1,000", figures);
            }
        }
    }

    private static List<CompletableFuture<Void>> await(Counters client, int from, int to) throws InterruptedException {
        List<CompletableFuture<Void>> waits = IntStream.range(from * WAITERS_EACH, to * WAITERS_EACH)
                .mapToObj(i -> client.getCountDownLatch(name(i / WAITERS_EACH)).awaitAsync())
                .toList();
        // The first reads, and the quick polls of a new wait, are not the steady state.
        Thread.sleep(Math.max(500, 2L * (to - from)));
        return waits;
    }

    private static double threadsBesides(Set<Thread> others, Trial trial) {
        Map<String, Long> byPool = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !others.contains(thread))
                .collect(Collectors.groupingBy(
                        thread -> thread.getName().replaceAll("\\d+", "N"), Collectors.counting()));
        trial.progress("threads " + byPool);
        return byPool.values().stream().mapToDouble(Long::doubleValue).sum();
    }

    private static String name(int latch) {
        return "waiters-" + latch;
    }
}
