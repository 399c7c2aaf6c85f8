package io.counters.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Deals files to the demo's workers, as a queue would. It kills the first worker half-way and deals all of its files to
 * the others. It also kills the first that begins the report, and deals again what that one had not acknowledged.
 */
final class DemoCrew implements AutoCloseable {
    static final int WORKERS = 4;

    private final Consumer<String> tell;
    private final List<WorkerProcess> workers = new ArrayList<>();
    private final CompletableFuture<List<Path>> orphans = new CompletableFuture<>();
    private final Set<Path> finishedTwice = ConcurrentHashMap.newKeySet();
    private final AtomicInteger reportsBegun = new AtomicInteger();
    private final AtomicInteger reportsWritten = new AtomicInteger();

    record Tally(int finishedTwice, int reportsBegun, int reportsWritten) {}

    DemoCrew(Consumer<String> tell) {
        this.tell = tell;
    }

    void start(CommonOptions options, String job, Path report) throws IOException {
        while (workers.size() < WORKERS) {
            workers.add(new WorkerProcess(options, job, report));
        }
    }

    /** Returns once every file has been acknowledged. */
    Tally count(List<Path> files) throws IOException, InterruptedException, ExecutionException {
        List<Path> unacknowledged = new ArrayList<>();
        ExecutorService threads = Executors.newFixedThreadPool(WORKERS);
        try {
            CompletionService<List<Path>> results = new ExecutorCompletionService<>(threads);
            for (int i = 0; i < WORKERS; i++) {
                results.submit(drive(i, share(files, i, WORKERS)));
            }
            for (int i = 0; i < WORKERS; i++) {
                unacknowledged.addAll(results.take().get());
            }
        } finally {
            threads.shutdownNow();
        }
        deal(workers.stream().filter(worker -> !worker.wasKilled()).findFirst().orElseThrow(), unacknowledged);
        return new Tally(finishedTwice.size(), reportsBegun.get(), reportsWritten.get());
    }

    private Callable<List<Path>> drive(int place, List<Path> files) {
        WorkerProcess worker = workers.get(place);
        if (place == 0) {
            return () -> {
                int half = files.size() / 2;
                deal(worker, files.subList(0, half));
                // The worst time: just when it has added the file's lines and is reporting the task.
                worker.handOver(files.get(half));
                kill(worker, "during file " + (half + 1) + " of its " + files.size() + "; handing them all out again");
                orphans.complete(files);
                return List.of();
            };
        }
        return () -> {
            List<Path> left = new ArrayList<>(deal(worker, files));
            left.addAll(deal(worker, share(orphans.get(), place - 1, WORKERS - 1)));
            return left;
        };
    }

    /** Returns the files that the worker did not acknowledge, because it was killed. */
    private List<Path> deal(WorkerProcess worker, List<Path> files) throws IOException, InterruptedException {
        int done = 0;
        while (done < files.size() && !worker.wasKilled() && see(worker, files.get(done))) {
            done++;
        }
        return files.subList(done, files.size());
    }

    /** Sees the worker through one file, and returns whether it acknowledged it. */
    private boolean see(WorkerProcess worker, Path file) throws IOException, InterruptedException {
        worker.handOver(file);
        if (worker.reply(DemoWorker.FIRST, DemoWorker.REPEAT).equals(DemoWorker.REPEAT)) {
            finishedTwice.add(file);
        }
        while (true) {
            String reply = worker.reply(DemoWorker.REPORTING, DemoWorker.DONE, DemoWorker.DONE_WITH_REPORT);
            if (reply.equals(DemoWorker.DONE)) {
                return true;
            } else if (reply.equals(DemoWorker.DONE_WITH_REPORT)) {
                reportsWritten.incrementAndGet();
                tell.accept("Worker " + numberOf(worker) + " took over, and wrote the report");
                return true;
            } else if (reportsBegun.incrementAndGet() == 1) {
                kill(worker, "as it began the report; handing its file out again");
                return false;
            }
            worker.letGoOn();
        }
    }

    private void kill(WorkerProcess worker, String when) throws InterruptedException {
        worker.kill();
        tell.accept("Killed worker " + numberOf(worker) + " (process " + worker.pid() + ") " + when);
    }

    private int numberOf(WorkerProcess worker) {
        return workers.indexOf(worker) + 1;
    }

    private static List<Path> share(List<Path> files, int place, int among) {
        return IntStream.iterate(place, i -> i < files.size(), i -> i + among)
                .mapToObj(files::get)
                .toList();
    }

    @Override
    public void close() {
        workers.forEach(WorkerProcess::close);
    }
}
