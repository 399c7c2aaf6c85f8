package io.counters.core.latch;

import io.counters.StepState;
import io.counters.StoreUnavailableException;
import io.counters.core.call.Call;
import io.counters.core.call.Calls;
import io.counters.core.latch.DcLatch.Look;
import io.counters.core.thread.Scheduler;
import io.counters.core.write.Engine;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * One caller's wait for the final step of an open latch. It watches the step, and runs it once it is free or has been
 * unchanged for a lease. Times are in nanoseconds. Not thread-safe.
 */
final class StepWait {
    /** A client whose claims take this often too long stands back, or it would keep a quicker one from the step. */
    private static final int MOST_SLOW_CLAIMS = 5;

    /** How a wait ended. */
    enum Ending {
        COMPLETED_HERE,
        /** The step has completed elsewhere, or the latch is not open. */
        NOT_DUE,
        TIMED_OUT
    }

    private final Engine engine;
    private final Scheduler scheduler;
    private final DcLatch latch;
    private final long lease;
    private final long longestPause;
    private final CompletableFuture<Void> closed;
    private StepRun next;
    private Optional<StepRecord> watched = Optional.empty();
    private long watchedSince;
    private boolean mayHold;
    private int slowClaims;

    /** Whether the last claim was on a silent runner's step, and is not yet known to have applied. */
    private boolean takingOver;

    StepWait(Engine engine, DcLatch latch, long longestPause) {
        this.engine = engine;
        this.scheduler = engine.context().scheduler();
        this.latch = latch;
        this.lease = latch.definition().stepLease().toNanos();
        this.longestPause = longestPause;
        this.closed = engine.calls().untilClosed();
        this.next = new StepRun(engine, latch, engine.context().token(), closed);
    }

    static boolean isDue(Look look) {
        return look.isOpen() && look.step().state() != StepState.COMPLETED;
    }

    /** Waits, starting from a look that has just been taken. */
    Ending await(Look first, Runnable step, long longestWait) throws InterruptedException {
        long began = scheduler.nanoTime();
        try {
            Optional<Look> look = Optional.of(first);
            for (long pause = PolledLatch.FIRST_INTERVAL; ; pause = Math.min(2 * pause, longestPause)) {
                if (look.isPresent() && !isDue(look.get())) {
                    return Ending.NOT_DUE;
                }
                if (look.isPresent() && mayClaim(look.get().step()) && claimAndRun(look.get(), step)) {
                    return Ending.COMPLETED_HERE;
                }
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                long left = longestWait - (scheduler.nanoTime() - began);
                if (left <= 0) {
                    return Ending.TIMED_OUT;
                }
                scheduler.await(closed, Math.min(pause, left));
                look = attempt(latch::look, Math.max(left, Waits.ONE_LOOK));
            }
        } finally {
            if (mayHold && !closed.isDone()) {
                next.abandon();
            }
            closed.cancel(false);
        }
    }

    private boolean mayClaim(StepRecord step) {
        long now = scheduler.nanoTime();
        if (!watched.equals(Optional.of(step))) {
            watched = Optional.of(step);
            watchedSince = now;
        }
        return step.state() != StepState.RUNNING || step.isHeldBy(next.token()) || now - watchedSince >= lease;
    }

    private boolean claimAndRun(Look look, Runnable step) throws InterruptedException {
        StepRun run = next;
        StepRecord seen = look.step();
        if (seen.isHeldBy(run.token())) {
            // The last claim applied, and its answer came late or never.
            meterAnyTakeover();
            countSlowClaim();
        } else {
            takingOver = seen.state() == StepState.RUNNING;
        }
        long sent = scheduler.nanoTime();
        mayHold = true;
        Optional<Boolean> held = attempt(
                call -> latch.changeHead(
                        call, draft -> latch.isStillOpen(draft) && seen.claim(draft, run.token(), look.lastReport())),
                Long.MAX_VALUE);
        if (!held.orElse(false)) {
            return false;
        }
        meterAnyTakeover();
        // Renewals as slow as this would lose the lease. The next claim renews it.
        if (scheduler.nanoTime() - sent > StepLease.longestWrite(lease)) {
            return false;
        }
        mayHold = false;
        next = new StepRun(engine, latch, engine.context().token(), closed);
        return run.run(step, sent);
    }

    private void meterAnyTakeover() {
        if (takingOver) {
            takingOver = false;
            engine.context().meters().stepTakenOver();
        }
    }

    private void countSlowClaim() {
        if (++slowClaims == MOST_SLOW_CLAIMS) {
            throw engine.calls()
                    .background(latch.subject())
                    .failed(
                            "claiming its final step keeps taking more than the timeout, or a third of the lease of "
                                    + Duration.ofNanos(lease).toMillis() + " ms; on a store this slow, set a longer"
                                    + " timeout, or create the latch with a longer withStepLease",
                            null);
        }
    }

    /** Returns the answer, or nothing if the store gave none in time. */
    private <T> Optional<T> attempt(Function<Call, CompletableFuture<T>> request, long patience)
            throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        engine.calls().checkOpen();
        long limit = Math.min(patience, engine.calls().timeout().toNanos());
        Call call = engine.calls().background(latch.subject(), Duration.ofNanos(limit));
        try {
            CompletableFuture<T> answer = request.apply(call);
            scheduler.await(CompletableFuture.anyOf(answer, closed), limit);
            engine.calls().checkOpen();
            return answer.isDone() ? Optional.of(Calls.result(answer)) : Optional.empty();
        } catch (StoreUnavailableException e) {
            engine.health().backgroundError(call, e);
            return Optional.empty();
        } catch (RuntimeException e) {
            throw call.explain(e);
        } finally {
            call.end();
        }
    }
}
