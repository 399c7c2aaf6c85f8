package io.counters.simulation;

import io.counters.Subscription;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/**
 * Virtual time, in nanoseconds. Tasks that block have real threads, but only one thread runs at any moment, in the
 * order of the events, so a run is deterministic. A thread that blocks or ends takes the next events itself, which
 * saves most hand-offs.
 */
final class Timeline {
    private static final Executor THREADS = Executors.newCachedThreadPool(task -> {
        var thread = new Thread(task, "simulation");
        thread.setDaemon(true);
        return thread;
    });

    /** Tasks that are interrupted together, and for good. */
    final class Group {
        private final Set<Sleeper> sleepers = new LinkedHashSet<>();
        private boolean interrupted;
        private int running;

        /** Starts a task that may block, unless the group is interrupted first. */
        void start(long delay, Runnable task) {
            add(delay, new Start(this, task));
        }

        void interrupt() {
            interrupted = true;
            List.copyOf(sleepers).forEach(sleeper -> add(0, sleeper));
        }

        boolean isIdle() {
            return running == 0;
        }
    }

    private sealed interface Step {}

    private record Run(Runnable task) implements Step {}

    private record Start(Group group, Runnable task) implements Step {}

    private record Sleeper(Group group, Semaphore turn) implements Step {}

    private record Event(long time, long order, Step step) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return time == other.time ? Long.compare(order, other.order) : Long.compare(time, other.time);
        }
    }

    private final Queue<Event> events = new PriorityQueue<>();
    private final Semaphore ended = new Semaphore(0);
    private long now;
    private long order;
    private Group current;
    private Throwable failure;

    long now() {
        return now;
    }

    /** Runs a task that never blocks. */
    Subscription after(long delay, Runnable task) {
        Event event = add(delay, new Run(task));
        return () -> events.remove(event);
    }

    /** Blocks the current task until the future is done or the time is up. */
    void await(CompletableFuture<?> future, long nanos) throws InterruptedException {
        Group group = current;
        if (!group.interrupted && !future.isDone()) {
            var sleeper = new Sleeper(group, new Semaphore(0));
            group.sleepers.add(sleeper);
            add(nanos, sleeper);
            var unused = future.whenComplete((result, thrown) -> add(0, sleeper));
            if (!drive(sleeper)) {
                sleeper.turn().acquireUninterruptibly();
            }
            current = group;
        }
        if (group.interrupted) {
            throw new InterruptedException();
        }
    }

    /** Returns false if it was interrupted. */
    boolean sleep(long nanos) {
        try {
            await(new CompletableFuture<>(), nanos);
            return true;
        } catch (InterruptedException e) {
            return false;
        }
    }

    boolean hasFailed() {
        return failure != null;
    }

    void fail(Throwable thrown) {
        failure = failure == null ? thrown : failure;
    }

    /** Runs until no event is left, and throws the first failure of any task. */
    void run(Runnable main) {
        new Group().start(0, main);
        drive(null);
        ended.acquireUninterruptibly();
        if (failure != null) {
            throw failure instanceof AssertionError known ? known : new AssertionError(failure);
        }
    }

    private Event add(long delay, Step step) {
        var event = new Event(now + Math.max(0, delay), order++, step);
        events.add(event);
        return event;
    }

    /** Takes events until the turn is this thread's own sleeper's, which gives true, or passes to another thread. */
    private boolean drive(Sleeper self) {
        for (Event event = events.poll(); event != null; event = events.poll()) {
            now = event.time();
            if (event.step() instanceof Run run) {
                guarded(run.task());
            } else if (event.step() instanceof Start start && !start.group().interrupted) {
                if (self != null) {
                    THREADS.execute(() -> {
                        perform(start);
                        drive(null);
                    });
                    return false;
                }
                perform(start);
            } else if (event.step() instanceof Sleeper sleeper
                    && sleeper.group().sleepers.remove(sleeper)) {
                sleeper.turn().release();
                return sleeper.equals(self);
            }
        }
        ended.release();
        return false;
    }

    private void perform(Start start) {
        current = start.group();
        start.group().running++;
        guarded(start.task());
        start.group().running--;
        // The core passes an interrupt on by setting the flag, which must not reach this thread's next task.
        Thread.interrupted();
    }

    private void guarded(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | AssertionError e) {
            fail(e);
        }
    }
}
