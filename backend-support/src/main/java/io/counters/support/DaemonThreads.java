package io.counters.support;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/**
 * Makes threads that do not keep the JVM alive. As an executor, it starts one for each task.
 *
 * @param name that of each thread, such as {@code counters-etcd-watch}
 */
public record DaemonThreads(String name) implements ThreadFactory, Executor {
    @Override
    public Thread newThread(Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }

    @Override
    public void execute(Runnable task) {
        newThread(task).start();
    }

    /**
     * Waits for a pool that was shut down, since a container loads no more classes for an application that has stopped.
     * An interrupt ends the wait, and stays set.
     */
    public static void awaitEnd(ExecutorService pool, Duration atMost) {
        try {
            pool.awaitTermination(atMost.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
