package io.counters.core.thread;

import io.counters.Subscription;
import java.util.concurrent.CompletableFuture;

/** All of the client's threads, waiting and elapsed time, so that a simulation can replace them. */
public interface Scheduler extends AutoCloseable {
    /** A task may wait only for tasks of a pool listed before its own, so no pool can deadlock. */
    enum Pool {
        /** Sends batches. */
        SENDERS,
        /** Runs the blocking steps of calls, and polls. */
        JOBS,
        /** Runs work that no deadline bounds. */
        BACKGROUND,
        /** Runs background clean-up. It has no limit, so its tasks may also wait for each other. */
        CLEAN_UP,
        /** Runs the application's callbacks. */
        CALLBACKS
    }

    long nanoTime();

    /** Runs the task, or drops it once closed. */
    void execute(Pool pool, Runnable task);

    /** Runs a task that never blocks after a delay, or drops it once closed. */
    Subscription schedule(long nanos, Runnable task);

    void sleep(long nanos) throws InterruptedException;

    /** Returns when the future is done, in any way, or the time is up. */
    void await(CompletableFuture<?> future, long nanos) throws InterruptedException;

    /** As {@link #await}, but an interrupt only leaves the thread's flag set. */
    default void awaitThroughInterrupts(CompletableFuture<?> future, long nanos) {
        long end = nanoTime() + nanos;
        boolean interrupted = false;
        while (!future.isDone() && end - nanoTime() > 0) {
            try {
                await(future, end - nanoTime());
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Interrupts a thread of the application's, also out of a wait in this scheduler. */
    default void interrupt(Thread thread) {
        thread.interrupt();
    }

    /** Lets other threads run without going to sleep. Returns false if time passes only in sleep. */
    default boolean giveWay() {
        return false;
    }

    /** Interrupts the library's own tasks, lets callbacks finish, and waits for the threads to end. */
    @Override
    void close();
}
