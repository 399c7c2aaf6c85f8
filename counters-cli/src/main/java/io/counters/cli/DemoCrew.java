package io.counters.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Deals files to the demo's workers, kills the first half-way, and deals all of its files to the others. */
final class DemoCrew {
    static final int WORKERS = 4;

    private final CommonOptions options;
    private final String job;
    private final Consumer<String> tell;
    private final CompletableFuture<List<Path>> orphans = new CompletableFuture<>();

    DemoCrew(CommonOptions options, String job, Consumer<String> tell) {
        this.options = options;
        this.job = job;
        this.tell = tell;
    }

    /** Returns once every worker has ended, with the number of tasks that were finished twice. */
    long count(List<Path> files) throws InterruptedException, ExecutionException {
        ExecutorService threads = Executors.newFixedThreadPool(WORKERS);
        try {
            CompletionService<Long> results = new ExecutorCompletionService<>(threads);
            results.submit(() -> driveVictim(share(files, 0, WORKERS)));
            for (int i = 1; i < WORKERS; i++) {
                int worker = i;
                results.submit(() -> driveSurvivor(share(files, worker, WORKERS), worker - 1));
            }
            long repeats = 0;
            for (int i = 0; i < WORKERS; i++) {
                repeats += results.take().get();
            }
            return repeats;
        } finally {
            threads.shutdownNow();
        }
    }

    private long driveVictim(List<Path> files) throws IOException, InterruptedException {
        try (WorkerProcess worker = new WorkerProcess(options, job)) {
            int half = files.size() / 2;
            long repeats = countAll(worker, files.subList(0, half));
            worker.killDuring(files.get(half));
            tell.accept("Killed worker 1 (process " + worker.pid() + ") during file " + (half + 1) + " of its "
                    + files.size() + "; handing them all out again");
            orphans.complete(files);
            return repeats;
        }
    }

    private long driveSurvivor(List<Path> files, int place)
            throws IOException, InterruptedException, ExecutionException {
        try (WorkerProcess worker = new WorkerProcess(options, job)) {
            return countAll(worker, files) + countAll(worker, share(orphans.get(), place, WORKERS - 1));
        }
    }

    private static long countAll(WorkerProcess worker, List<Path> files) throws IOException {
        long repeats = 0;
        for (Path file : files) {
            if (worker.count(file)) {
                repeats++;
            }
        }
        return repeats;
    }

    private static List<Path> share(List<Path> files, int place, int among) {
        return IntStream.iterate(place, i -> i < files.size(), i -> i + among)
                .mapToObj(files::get)
                .toList();
    }
}
