package io.counters.core.latch;

import io.counters.LatchNotFoundException;
import io.counters.StoreUnavailableException;
import io.counters.core.call.Call;
import io.counters.core.call.Calls;
import io.counters.core.text.Subject;
import io.counters.core.thread.Scheduler;
import io.counters.core.write.Engine;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** The ways in which the callers of one handle wait. Times are in nanoseconds. */
record Waits(Engine engine, Waiters waiters, Subject subject, Binding binding) {
    /** How long a caller who did not ask to wait for the store is kept for one read. */
    static final long ONE_LOOK = TimeUnit.MILLISECONDS.toNanos(500);

    /** Returns whether the latch opened in time. */
    boolean forZero(long timeout) throws InterruptedException {
        Waiter waiter = start(true);
        try {
            scheduler().await(waiter.done(), timeout);
            if (!waiter.done().isDone()) {
                waiter.lookAgain();
                binding.known().ifPresent(waiters::urge);
                scheduler().await(CompletableFuture.anyOf(waiter.look(), waiter.done()), ONE_LOOK);
            }
        } finally {
            waiter.done().cancel(false);
        }
        if (waiter.done().isCancelled()) {
            return false;
        }
        Calls.result(waiter.done());
        return true;
    }

    /** Starts a wait, and returns once it can miss no zero, or after {@code patience}. */
    CompletableFuture<Void> forZeroAsync(long patience) {
        Waiter waiter = start(false);
        try {
            scheduler().await(CompletableFuture.anyOf(waiter.alert(), waiter.done()), patience);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        waiter.callerMovesOn();
        CompletableFuture<Void> future = engine.calls().forApplication(waiter.done());
        Calls.whenDone(future, (result, failure) -> waiter.done().cancel(false));
        return future;
    }

    /** Looks at the latch as an ordinary call, and if its step is due, runs it or waits for it. */
    StepWait.Ending forStep(Runnable step, long longestWait) throws InterruptedException {
        record Seen(DcLatch latch, DcLatch.Look look) {}
        Objects.requireNonNull(step, "step");
        Function<Call, CompletableFuture<Seen>> look = call -> binding.latch(call)
                .thenApply(latch -> withStep(call, latch))
                .thenCompose(latch -> latch.look(call).thenApply(found -> new Seen(latch, found)));
        Seen first = interruptibly(() -> engine.calls().sync(subject, "run_once_if_open", look));
        return StepWait.isDue(first.look())
                ? new StepWait(engine, first.latch(), waiters.longestInterval()).await(first.look(), step, longestWait)
                : StepWait.Ending.NOT_DUE;
    }

    /** Makes an ordinary call, which answers an interrupt as a wait does. */
    static <T> T interruptibly(Supplier<T> call) throws InterruptedException {
        try {
            return call.get();
        } catch (StoreUnavailableException e) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            throw e;
        }
    }

    private static DcLatch withStep(Call call, Latch latch) {
        if (latch instanceof DcLatch local) {
            return local;
        }
        throw new IllegalStateException(call.describe("an XDC latch has no final step, since its sites could not agree"
                + " on one runner; await it at one site, and run the step on a DC latch of count 0 there"));
    }

    /** Returns whether the latch was found in time. */
    boolean forCreation(long timeout) throws InterruptedException {
        long began = scheduler().nanoTime();
        CompletableFuture<Void> closed = engine.calls().untilClosed();
        try {
            for (long pause = PolledLatch.FIRST_INTERVAL; ; pause = Math.min(2 * pause, waiters.longestInterval())) {
                long left = timeout - (scheduler().nanoTime() - began);
                if (isFound(Math.max(left, ONE_LOOK), closed)) {
                    return true;
                }
                if (left <= 0) {
                    return false;
                }
                scheduler().await(closed, Math.min(pause, left));
            }
        } finally {
            closed.cancel(false);
        }
    }

    private boolean isFound(long patience, CompletableFuture<Void> closed) throws InterruptedException {
        engine.calls().checkOpen();
        Call call = engine.calls().background(subject);
        try {
            CompletableFuture<Latch> found = binding.latch(call);
            scheduler()
                    .await(
                            CompletableFuture.anyOf(found, closed),
                            Math.min(patience, call.deadline() - scheduler().nanoTime()));
            return found.isDone() && Calls.result(found.thenApply(latch -> true));
        } catch (LatchNotFoundException | StoreUnavailableException e) {
            return false;
        } catch (RuntimeException e) {
            throw call.explain(e);
        } finally {
            call.end();
        }
    }

    private Waiter start(boolean isBlocking) {
        engine.calls().checkOpen();
        long began = scheduler().nanoTime();
        Waiter waiter = new Waiter(engine, isBlocking);
        Calls.whenDone(
                waiter.done(),
                (result, failure) ->
                        engine.context().meters().waited(failure, scheduler().nanoTime() - began));
        enrol(waiter);
        return waiter;
    }

    /** Finds the latch, through any outage, and joins its waiters. */
    private void enrol(Waiter waiter) {
        Call call = engine.calls().background(subject);
        Calls.whenDone(waiter.done(), (result, failure) -> call.end());
        Calls.whenDone(binding.latch(call), (latch, failure) -> {
            if (failure == null) {
                waiters.add(latch, waiter);
                if (!latch.definition().upDown()) {
                    waiter.alert().complete(null);
                }
            } else if (!(failure instanceof StoreUnavailableException)) {
                waiter.done().completeExceptionally(call.explain(failure));
            } else if (!waiter.done().isDone()) {
                engine.health().backgroundError(call, failure);
                enrol(waiter);
            }
        });
    }

    private Scheduler scheduler() {
        return engine.context().scheduler();
    }
}
