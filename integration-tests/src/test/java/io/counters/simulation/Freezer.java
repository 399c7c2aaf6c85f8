package io.counters.simulation;

import java.util.concurrent.CompletableFuture;

/** Stops all threads and timers of one client for a while, as SIGSTOP does. Its clocks go on. */
final class Freezer {
    private final Timeline timeline;
    private CompletableFuture<Void> thawed = CompletableFuture.completedFuture(null);
    private long frozenSince;
    private long frozenBefore;

    Freezer(Timeline timeline) {
        this.timeline = timeline;
    }

    boolean isFrozen() {
        return !thawed.isDone();
    }

    void freeze(long nanos) {
        var spell = new CompletableFuture<Void>();
        thawed = spell;
        frozenSince = timeline.now();
        timeline.after(nanos, () -> {
            if (!spell.isDone()) {
                thaw();
            }
        });
    }

    void thaw() {
        if (isFrozen()) {
            frozenBefore += timeline.now() - frozenSince;
            thawed.complete(null);
        }
    }

    /** Returns a time that passes only while the client is not frozen. */
    long awakeNanos() {
        return (isFrozen() ? frozenSince : timeline.now()) - frozenBefore;
    }

    /** Blocks while the client is frozen. Every thread comes here when it starts or wakes. */
    void hold() {
        boolean interrupted = false;
        while (isFrozen()) {
            try {
                timeline.await(thawed, Long.MAX_VALUE);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Runs a task that never blocks, now or at the thaw. */
    void whenAwake(Runnable task) {
        if (isFrozen()) {
            var unused = thawed.thenRun(() -> timeline.after(0, () -> whenAwake(task)));
        } else {
            task.run();
        }
    }
}
