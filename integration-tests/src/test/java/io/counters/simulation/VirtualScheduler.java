package io.counters.simulation;

import io.counters.Subscription;
import io.counters.core.thread.Scheduler;
import io.counters.history.Violation;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** One client's threads and timers, on the timeline. Each task starts after a random delay. */
final class VirtualScheduler implements Scheduler {
    final Freezer freezer;
    private final Timeline timeline;
    private final Defect defect;
    private final Dice dice;
    private final Timeline.Group workers;
    private boolean closed;

    VirtualScheduler(World world) {
        timeline = world.timeline;
        dice = world.dice;
        defect = world.defect;
        freezer = new Freezer(timeline);
        workers = timeline.new Group();
    }

    @Override
    public long nanoTime() {
        // Passes the end of the range of long during a run, as System.nanoTime may.
        return Long.MAX_VALUE - 100_000_000 + timeline.now();
    }

    @Override
    public void execute(Pool pool, Runnable task) {
        if (closed) {
            return;
        }
        long delay = dice.strikes(Fault.THREAD_STALLED) ? dice.upToMillis(250) : dice.upToMillis(1) / 4;
        if (pool == Pool.CALLBACKS) {
            // The simulation's own callbacks never block, so they need no thread.
            timeline.after(delay, () -> freezer.whenAwake(task));
        } else {
            workers.start(delay, () -> {
                freezer.hold();
                task.run();
            });
        }
    }

    @Override
    public Subscription schedule(long nanos, Runnable task) {
        var cancelled = new AtomicBoolean();
        Subscription timer = timeline.after(
                nanos,
                () -> freezer.whenAwake(() -> {
                    if (!closed && !cancelled.get()) {
                        task.run();
                    }
                }));
        return () -> {
            cancelled.set(true);
            timer.close();
        };
    }

    @Override
    public void sleep(long nanos) throws InterruptedException {
        await(new CompletableFuture<>(), nanos);
    }

    @Override
    public void await(CompletableFuture<?> future, long nanos) throws InterruptedException {
        try {
            timeline.await(future, nanos);
        } finally {
            freezer.hold();
        }
    }

    @Override
    public void interrupt(Thread thread) {
        if (defect != Defect.NO_INTERRUPT) {
            timeline.interrupt(thread);
        }
    }

    @Override
    public void close() {
        closed = true;
        workers.stop();
        timeline.after(1, () -> {
            if (!workers.isIdle()) {
                throw new Violation("A thread outlived its client");
            }
        });
    }
}
