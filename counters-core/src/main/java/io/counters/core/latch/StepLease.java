package io.counters.core.latch;

import io.counters.LatchNotFoundException;
import io.counters.Subscription;
import io.counters.core.call.Call;
import io.counters.core.call.Calls;
import io.counters.core.thread.Scheduler;
import io.counters.core.write.Engine;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the lease of one run of a step, and interrupts the runner when it cannot. The runner counts from before it sent
 * a write, and a rival from after it read that write, so the runner's time is up first. Thread-safe.
 */
final class StepLease {
    private static final int RENEWALS_PER_LEASE = 10;

    /** A renewal that hangs is given up soon enough for another to succeed. */
    private static final int PATIENCES_PER_LEASE = 3;

    private final Engine engine;
    private final Scheduler scheduler;
    private final DcLatch latch;
    private final String token;
    private final Thread runner = Thread.currentThread();
    private final long lease;
    private final long interval;
    private Subscription nextRenewal = () -> {};
    private Subscription alarm = () -> {};
    private long heldUntil;
    private boolean stopped;
    private boolean lost;
    private boolean interruptIsOwn;

    private StepLease(Engine engine, DcLatch latch, String token) {
        this.engine = engine;
        this.scheduler = engine.context().scheduler();
        this.latch = latch;
        this.token = token;
        this.lease = latch.definition().stepLease().toNanos();
        // The renewals are also what keeps the latch from expiring under a long step.
        long lifetime = latch.definition().lifetime().map(Duration::toNanos).orElse(lease);
        this.interval = Math.min(lease, lifetime) / RENEWALS_PER_LEASE;
    }

    /** Returns how long a write may take if this lease is to be kept. */
    static long longestWrite(long lease) {
        return lease / PATIENCES_PER_LEASE;
    }

    /** Starts to keep, for the calling thread, a lease whose claim was sent at this time. */
    static StepLease keep(Engine engine, DcLatch latch, String token, long claimSent, CompletableFuture<?> closed) {
        StepLease kept = new StepLease(engine, latch, token);
        kept.confirm(claimSent);
        Calls.whenDone(closed, (result, failure) -> kept.lose());
        return kept;
    }

    /** Stops, and takes back any interrupt of its own. Returns whether the run was left alone. Only for the runner. */
    synchronized boolean end() {
        stop();
        if (interruptIsOwn) {
            interruptIsOwn = false;
            var unused = Thread.interrupted();
        }
        return !lost;
    }

    private synchronized void confirm(long sent) {
        if (!stopped) {
            // The last tenth is for the timer to be late, and the step to notice.
            heldUntil = sent + lease - lease / RENEWALS_PER_LEASE;
            alarm.close();
            alarm = scheduler.schedule(Math.max(0, heldUntil - scheduler.nanoTime()), this::loseIfDue);
            renewAfter(sent);
        }
    }

    /** It goes on after an interrupt, so that a step which is slow to stop is not joined by a second. */
    private synchronized void renewAfter(long sent) {
        if (!stopped) {
            nextRenewal = scheduler.schedule(Math.max(0, sent + interval - scheduler.nanoTime()), this::renew);
        }
    }

    private void renew() {
        long sent = scheduler.nanoTime();
        long patience = Math.min(longestWrite(lease), engine.context().timeout().toNanos());
        Call call = engine.calls().background(latch.subject(), Duration.ofNanos(patience));
        Calls.whenDone(
                latch.changeHead(call, draft -> StepRecord.renew(draft, token)),
                (held, failure) -> renewed(call, sent, failure == null && held, failure));
    }

    private void renewed(Call call, long sent, boolean held, @Nullable Throwable failure) {
        if (held) {
            confirm(sent);
        } else if (failure == null) {
            lose();
        } else if (failure instanceof LatchNotFoundException) {
            // Nobody can take over now.
            stop();
        } else {
            engine.health().backgroundError(call, failure);
            renewAfter(sent);
        }
    }

    private synchronized void loseIfDue() {
        if (scheduler.nanoTime() - heldUntil >= 0) {
            lose();
        }
    }

    private synchronized void lose() {
        if (!stopped && !lost) {
            lost = true;
            interruptIsOwn = !runner.isInterrupted();
            scheduler.interrupt(runner);
        }
    }

    private synchronized void stop() {
        stopped = true;
        nextRenewal.close();
        alarm.close();
    }
}
