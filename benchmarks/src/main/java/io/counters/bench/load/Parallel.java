package io.counters.bench.load;

import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs numbered tasks on several threads. */
public final class Parallel {
    public static final int THREADS = 64;

    /** Enough callers to fill a store's batches. */
    public static final int LOADERS = 400;

    private Parallel() {}

    public interface Task {
        void run(int index) throws Exception;
    }

    /** Returns when every task has run, and throws if one did. */
    public static void forEach(int tasks, int threads, Task task) throws InterruptedException, ExecutionException {
        var next = new AtomicInteger();
        Callable<Boolean> worker = () -> {
            for (int index = next.getAndIncrement(); index < tasks; index = next.getAndIncrement()) {
                task.run(index);
            }
            return true;
        };
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            for (Future<Boolean> done : pool.invokeAll(Collections.nCopies(Math.min(tasks, threads), worker))) {
                done.get();
            }
        } finally {
            pool.shutdownNow();
        }
    }
}
