package io.counters.core.thread;

import io.counters.Subscription;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;

/** Daemon threads that start on demand; an idle pool shrinks to one. */
public final class ThreadScheduler implements Scheduler {
    private static final int IDLE_SECONDS = 30;

    private final Map<Pool, ThreadPoolExecutor> pools = new EnumMap<>(Pool.class);
    private final ScheduledThreadPoolExecutor timer;
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private final Duration patience;

    /** {@code patience} bounds how long closing waits for a thread. */
    public ThreadScheduler(Duration patience) {
        this.patience = patience;
        // The dispatchers limit their senders, and whoever runs callbacks its threads.
        pools.put(Pool.SENDERS, pool("sender", Integer.MAX_VALUE));
        pools.put(Pool.JOBS, pool("job", 64));
        pools.put(Pool.BACKGROUND, pool("background", 4));
        pools.put(Pool.CLEAN_UP, pool("clean-up", Integer.MAX_VALUE));
        pools.put(Pool.CALLBACKS, pool("callback", Integer.MAX_VALUE));
        timer = new ScheduledThreadPoolExecutor(1, factory("timer"), new ThreadPoolExecutor.DiscardPolicy());
        timer.setRemoveOnCancelPolicy(true);
        timer.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
        timer.allowCoreThreadTimeOut(true);
    }

    private ThreadPoolExecutor pool(String name, int maxThreads) {
        Backlog backlog = new Backlog();
        return new ThreadPoolExecutor(
                1, maxThreads, IDLE_SECONDS, TimeUnit.SECONDS, backlog, factory(name), (task, pool) -> {
                    if (!pool.isShutdown()) {
                        backlog.put(task);
                    }
                });
    }

    /** Declines a task unless a thread is waiting for one, which makes the pool grow before it queues. */
    private static final class Backlog extends LinkedTransferQueue<Runnable> {
        private static final long serialVersionUID = 1L;

        @Override
        public boolean offer(Runnable task) {
            return tryTransfer(task);
        }
    }

    private ThreadFactory factory(String name) {
        AtomicInteger count = new AtomicInteger();
        return task -> {
            Thread thread = new Thread(task, "counters-" + name + "-" + count.incrementAndGet());
            thread.setDaemon(true);
            threads.removeIf(old -> old.getState() == Thread.State.TERMINATED);
            threads.add(thread);
            return thread;
        };
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public void execute(Pool pool, Runnable task) {
        Objects.requireNonNull(pools.get(pool)).execute(task);
    }

    @Override
    public Subscription schedule(long nanos, Runnable task) {
        Future<?> scheduled = timer.schedule(task, nanos, TimeUnit.NANOSECONDS);
        return () -> scheduled.cancel(false);
    }

    @Override
    public void sleep(long nanos) throws InterruptedException {
        // Thread.sleep rounds up to a millisecond on Java 17, which is several round trips.
        await(new CompletableFuture<>(), nanos);
    }

    @Override
    public void await(CompletableFuture<?> future, long nanos) throws InterruptedException {
        try {
            future.get(nanos, TimeUnit.NANOSECONDS);
        } catch (ExecutionException | TimeoutException | CancellationException e) {
            // The caller reads the outcome from the future.
        }
    }

    @Override
    @SuppressWarnings("ThreadPriorityCheck") // Nothing depends on it but speed.
    public boolean giveWay() {
        Thread.yield();
        return true;
    }

    @Override
    public void close() {
        timer.shutdownNow();
        pools.forEach((name, pool) -> {
            if (name == Pool.CALLBACKS) {
                pool.shutdown();
            } else {
                pool.shutdownNow();
            }
        });
        long deadline = nanoTime() + patience.toNanos();
        try {
            for (Thread thread : threads) {
                if (thread != Thread.currentThread()) {
                    TimeUnit.NANOSECONDS.timedJoin(thread, deadline - nanoTime());
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
