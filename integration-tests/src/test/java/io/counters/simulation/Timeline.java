package io.counters.simulation;

import io.counters.Subscription;
import io.counters.history.Violation;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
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
    private static final long MOST_EVENTS = 2_000_000;
    private static final long FOR_EVER = Long.MAX_VALUE / 2;
    private static final Executor THREADS = Executors.newCachedThreadPool(task -> {
        var thread = new Thread(task, "simulation");
        thread.setDaemon(true);
        return thread;
    });

    /** Tasks that belong together, as those of a thread pool do. */
    final class Group {
        private final Set<Task> running = new LinkedHashSet<>();
        private int waiting;
        private boolean stopped;

        /** Starts a task that may block, unless the group is stopped first. */
        void start(long delay, Runnable body) {
            waiting++;
            add(delay, new Start(this, body));
        }

        /** Drops the tasks that have not begun, and interrupts the others once. */
        void stop() {
            stopped = true;
            running.forEach(Task::interrupt);
        }

        boolean isIdle() {
            return running.isEmpty() && (stopped || waiting == 0);
        }
    }

    /** A task that has begun. */
    final class Task {
        private final Semaphore turn = new Semaphore(0);
        private Sleeper asleep;
        private long sleeps;
        private boolean interrupted;

        /** The thread sets its own flag when it wakes, since until then it may be running others' events. */
        void interrupt() {
            interrupted = true;
            if (asleep != null) {
                add(0, asleep);
            }
        }
    }

    private sealed interface Step {}

    private record Run(Runnable body) implements Step {}

    private record Start(Group group, Runnable body) implements Step {}

    private record Sleeper(Task task, long sleep) implements Step {}

    private record Event(long time, long order, Step step) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return time == other.time ? Long.compare(order, other.order) : Long.compare(time, other.time);
        }
    }

    private final Queue<Event> events = new PriorityQueue<>();
    private final Semaphore ended = new Semaphore(0);
    private final Map<Thread, Task> tasks = new HashMap<>();
    private long now;
    private long order;
    private Task current;
    private Throwable failure;

    long now() {
        return now;
    }

    Task currentTask() {
        return current;
    }

    /** Interrupts the task that has this thread. */
    void interrupt(Thread thread) {
        Task task = tasks.get(thread);
        if (task.asleep == null) {
            thread.interrupt();
        } else {
            task.interrupt();
        }
    }

    /** Runs a task that never blocks. */
    Subscription after(long delay, Runnable body) {
        Event event = add(delay, new Run(body));
        return () -> events.remove(event);
    }

    /** Blocks the current task until the future is done or the time is up, and treats interrupts as its get does. */
    void await(CompletableFuture<?> future, long nanos) throws InterruptedException {
        Task task = current;
        if (!future.isDone() && !Thread.currentThread().isInterrupted()) {
            var sleeper = new Sleeper(task, task.sleeps++);
            task.asleep = sleeper;
            if (nanos < FOR_EVER) {
                add(nanos, sleeper);
            }
            var unused = future.whenComplete((result, thrown) -> add(0, sleeper));
            if (!drive(task)) {
                task.turn.acquireUninterruptibly();
            }
            current = task;
            if (task.interrupted) {
                task.interrupted = false;
                Thread.currentThread().interrupt();
            }
        }
        if (!future.isDone() && Thread.interrupted()) {
            throw new InterruptedException();
        }
    }

    /** For the simulation's own pauses, which nothing interrupts. */
    void sleep(long nanos) {
        try {
            await(new CompletableFuture<>(), nanos);
        } catch (InterruptedException e) {
            throw new IllegalStateException("An interrupt outlived the call that it was meant for", e);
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
        // On a thread of the pool, so that this one returns even if the main task never does.
        new Group().start(0, main);
        THREADS.execute(() -> drive(null));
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

    /** Takes events until the turn is this thread's own task's, which gives true, or passes to another thread. */
    private boolean drive(Task self) {
        for (Event event = events.poll(); event != null; event = events.poll()) {
            now = event.time();
            if (order > MOST_EVENTS) {
                fail(new Violation("The run never comes to rest"));
                break;
            } else if (event.step() instanceof Run run) {
                guarded(run.body());
            } else if (event.step() instanceof Start start && !start.group().stopped) {
                if (self != null) {
                    THREADS.execute(() -> {
                        perform(start);
                        drive(null);
                    });
                    return false;
                }
                perform(start);
            } else if (event.step() instanceof Sleeper sleeper && sleeper.equals(sleeper.task().asleep)) {
                sleeper.task().asleep = null;
                if (sleeper.task().equals(self)) {
                    return true;
                }
                sleeper.task().turn.release();
                return false;
            }
        }
        ended.release();
        return false;
    }

    private void perform(Start start) {
        var task = new Task();
        current = task;
        tasks.put(Thread.currentThread(), task);
        start.group().waiting--;
        start.group().running.add(task);
        guarded(start.body());
        start.group().running.remove(task);
        // The core passes an interrupt on by setting the flag, which must not reach this thread's next task.
        Thread.interrupted();
    }

    private void guarded(Runnable body) {
        try {
            body.run();
        } catch (RuntimeException | Error e) {
            fail(e);
        }
    }
}
