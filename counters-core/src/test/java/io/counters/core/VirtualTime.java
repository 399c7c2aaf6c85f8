package io.counters.core;

import io.counters.Subscription;
import io.counters.core.thread.Scheduler;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;

/** Time that jumps to the next timer whenever every thread waits, the one that made it included. */
final class VirtualTime {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    private static final Executor THREADS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "virtual-time");
        thread.setDaemon(true);
        return thread;
    });

    private record Timer(long time, long order, Runnable task) {}

    private final NavigableSet<Timer> timers =
            new TreeSet<>(Comparator.comparingLong(Timer::time).thenComparingLong(Timer::order));
    private final Scheduler own = scheduler();
    private volatile long now;
    private long order;
    private int running = 1;

    Clock clock(Duration skew) {
        InstantSource source = () -> START.plusNanos(now).plus(skew);
        return source.withZone(ZoneOffset.UTC);
    }

    void pass(Duration time) {
        try {
            own.sleep(time.toNanos());
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Runs the task on another thread, which time waits for. */
    void start(Runnable task) {
        own.execute(Scheduler.Pool.CALLBACKS, task);
    }

    /** Returns a builder whose client runs on this time. */
    DistributedCounters.Builder builder() {
        Settings settings = new Settings();
        settings.scheduler = timeout -> scheduler();
        return new DistributedCounters.Builder(settings).clock(clock(Duration.ZERO));
    }

    private synchronized Subscription after(long nanos, Runnable task) {
        Timer timer = new Timer(now + Math.max(0, nanos), order++, task);
        timers.add(timer);
        return () -> {
            synchronized (this) {
                timers.remove(timer);
            }
        };
    }

    private synchronized void enter() {
        running++;
    }

    /** The last thread to leave runs timers until one of them wakes a thread. */
    private void leave() {
        for (Timer timer = nextIfLast(); timer != null; timer = nextIfLast()) {
            timer.task().run();
        }
    }

    private synchronized Timer nextIfLast() {
        if (running > 1 || timers.isEmpty()) {
            running--;
            return null;
        }
        now = timers.first().time();
        return timers.pollFirst();
    }

    private Scheduler scheduler() {
        return new Scheduler() {
            private final Set<Runnable> sleepers = ConcurrentHashMap.newKeySet();
            private volatile boolean closed;

            @Override
            public long nanoTime() {
                return now;
            }

            @Override
            public void execute(Pool pool, Runnable task) {
                if (!closed) {
                    enter();
                    THREADS.execute(() -> {
                        try {
                            task.run();
                        } finally {
                            leave();
                        }
                    });
                }
            }

            @Override
            public Subscription schedule(long nanos, Runnable task) {
                return closed ? () -> {} : after(nanos, task);
            }

            @Override
            public void sleep(long nanos) throws InterruptedException {
                await(new CompletableFuture<>(), nanos);
            }

            @Override
            public void await(CompletableFuture<?> future, long nanos) throws InterruptedException {
                if (!future.isDone() && !closed) {
                    CompletableFuture<Void> woken = new CompletableFuture<>();
                    AtomicBoolean once = new AtomicBoolean();
                    Runnable wake = () -> {
                        if (!once.getAndSet(true)) {
                            enter();
                            woken.complete(null);
                        }
                    };
                    sleepers.add(wake);
                    Subscription timer = after(nanos, wake);
                    var unused = future.whenComplete((result, failure) -> wake.run());
                    leave();
                    woken.join();
                    timer.close();
                    sleepers.remove(wake);
                }
                if (closed && !future.isDone()) {
                    throw new InterruptedException();
                }
            }

            @Override
            public void close() {
                closed = true;
                sleepers.forEach(Runnable::run);
            }
        };
    }
}
