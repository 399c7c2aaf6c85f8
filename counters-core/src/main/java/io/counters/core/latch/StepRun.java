package io.counters.core.latch;

import io.counters.CountersException;
import io.counters.LatchNotFoundException;
import io.counters.OutcomeUnknownException;
import io.counters.StepState;
import io.counters.StoreUnavailableException;
import io.counters.core.call.Call;
import io.counters.core.call.Calls;
import io.counters.core.thread.Scheduler;
import io.counters.core.write.Engine;
import java.util.concurrent.CompletableFuture;

/**
 * One run of a step, from a claim that has been confirmed to its recorded end.
 *
 * @param token what the step's record knows this run by
 * @param closed fails when the client is closed
 */
record StepRun(Engine engine, DcLatch latch, String token, CompletableFuture<?> closed) {
    private static final int ATTEMPTS_PER_LEASE = 100;

    /** Runs the step on this thread, and returns whether that completed it. */
    boolean run(Runnable step, long claimSent) {
        long began = scheduler().nanoTime();
        String outcome = "threw";
        try {
            boolean leftAlone = runUnderLease(step, claimSent);
            outcome = "unknown";
            boolean completed = leftAlone && complete();
            outcome = completed ? "completed" : "lost";
            return completed;
        } finally {
            engine.context().meters().step(outcome, scheduler().nanoTime() - began);
        }
    }

    private boolean runUnderLease(Runnable step, long claimSent) {
        StepLease lease = StepLease.keep(engine, latch, token, claimSent, closed);
        boolean returned = false;
        boolean leftAlone;
        try {
            step.run();
            returned = true;
        } finally {
            // A step that was interrupted, by its lease or by the application, may have returned early.
            leftAlone = lease.end() && !Thread.currentThread().isInterrupted();
            if (!returned || !leftAlone) {
                free();
            }
        }
        return leftAlone;
    }

    private void free() {
        try {
            end("free_step", StepState.FAILED);
        } catch (LatchNotFoundException | IllegalStateException e) {
            // There is no step to free, or no client to free it with.
        } catch (CountersException e) {
            // The lease frees it instead.
            engine.health().backgroundError(engine.calls().background(latch.subject()), e);
        }
    }

    /** Frees the step if a claim has applied after all, and waits for nothing. */
    void abandon() {
        Call call = engine.calls().background(latch.subject());
        Calls.whenDone(
                latch.changeHead(call, draft -> StepRecord.end(draft, token, StepState.FAILED)), (ended, failure) -> {
                    if (failure != null && !(failure instanceof LatchNotFoundException)) {
                        engine.health().backgroundError(call, failure);
                    }
                });
    }

    /** Tries for a lease, after which a rival may be running the step anyway. */
    private boolean complete() {
        long lease = latch.definition().stepLease().toNanos();
        long began = scheduler().nanoTime();
        while (true) {
            try {
                return end("complete_step", StepState.COMPLETED);
            } catch (LatchNotFoundException e) {
                return true;
            } catch (StoreUnavailableException e) {
                if (scheduler().nanoTime() - began >= lease
                        || Thread.currentThread().isInterrupted()) {
                    throw unrecorded(e);
                }
            } catch (CountersException | IllegalStateException e) {
                throw unrecorded(e);
            }
            scheduler().awaitThroughInterrupts(closed, Math.min(lease / ATTEMPTS_PER_LEASE, Waits.ONE_LOOK));
        }
    }

    private OutcomeUnknownException unrecorded(RuntimeException cause) {
        String what = "its final step ran to the end, but the store has not confirmed that, so it may run again;"
                + " leave the message unacknowledged";
        return new OutcomeUnknownException(
                engine.calls().background(latch.subject()).describe(what), cause);
    }

    private boolean end(String operation, StepState ending) {
        return engine.calls()
                .syncDespiteInterrupt(
                        latch.subject(),
                        operation,
                        call -> latch.changeHead(call, draft -> StepRecord.end(draft, token, ending)));
    }

    private Scheduler scheduler() {
        return engine.context().scheduler();
    }
}
