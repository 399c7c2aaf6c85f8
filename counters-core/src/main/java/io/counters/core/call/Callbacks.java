package io.counters.core.call;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Runs the application's callbacks. One thread takes them in turn, which is far cheaper than a hand-off for each, and
 * another joins it every few milliseconds while any are waiting, so that a slow callback delays no other for long.
 */
public final class Callbacks {
    static final int MAX_THREADS = 256;
    private static final long PATIENCE = TimeUnit.MILLISECONDS.toNanos(5);

    private final Scheduler scheduler;
    private final Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();
    private final AtomicInteger threads = new AtomicInteger();
    private final Ticker reinforcement;
    private volatile boolean closed;

    public Callbacks(Scheduler scheduler) {
        this.scheduler = scheduler;
        this.reinforcement = new Ticker(scheduler, PATIENCE, () -> !waiting.isEmpty(), this::addThread);
    }

    /** Queues a task that does not throw. */
    public void run(Runnable task) {
        waiting.add(task);
        if (closed) {
            flush();
            return;
        }
        if (threads.get() == 0) {
            addThread();
        }
        reinforcement.start();
    }

    private void addThread() {
        if (threads.get() < MAX_THREADS) {
            threads.incrementAndGet();
            scheduler.execute(Scheduler.Pool.CALLBACKS, this::drain);
        }
    }

    private void drain() {
        do {
            flush();
            // A task queued just now may have counted on this thread.
        } while (threads.decrementAndGet() == 0 && !waiting.isEmpty() && threads.compareAndSet(0, 1));
    }

    /** Runs what is waiting on this thread, and from now on each task on the thread that gives it. */
    public void close() {
        closed = true;
        flush();
    }

    private void flush() {
        for (Runnable task = waiting.poll(); task != null; task = waiting.poll()) {
            task.run();
        }
    }
}
