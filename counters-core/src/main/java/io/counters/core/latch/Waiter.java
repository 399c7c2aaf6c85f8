package io.counters.core.latch;

import io.counters.core.write.Engine;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One wait on a latch. Thread-safe. */
final class Waiter {
    private final Engine engine;
    private final boolean isBlocking;
    private final Instant beganAt;
    private final long beganNanos;
    private final long failuresBefore;
    private final CompletableFuture<Void> done;
    private final CompletableFuture<Void> alert = new CompletableFuture<>();
    private volatile CompletableFuture<Void> look = new CompletableFuture<>();
    private volatile boolean callerMovedOn;
    private volatile @Nullable String firstToken;

    /** {@code isBlocking} says that the caller stays in the call, so that it can never be said to have moved on. */
    Waiter(Engine engine, boolean isBlocking) {
        this.engine = engine;
        this.isBlocking = isBlocking;
        this.beganAt = engine.context().now();
        this.beganNanos = engine.context().nanoTime();
        this.failuresBefore = engine.health().failuresEver();
        this.done = engine.calls().untilClosed();
    }

    long beganNanos() {
        return beganNanos;
    }

    CompletableFuture<Void> done() {
        return done;
    }

    /** Returns what completes once no later zero can pass unnoticed. */
    CompletableFuture<Void> alert() {
        return alert;
    }

    /** Returns what to complete after the next read that begins, once this waiter has been shown its result. */
    CompletableFuture<Void> look() {
        return look;
    }

    /** Asks for a read that begins after now. */
    void lookAgain() {
        look = new CompletableFuture<>();
    }

    /** Notes that the caller takes the wait to have begun, whether or not the latch has been read. */
    void callerMovesOn() {
        callerMovedOn = true;
    }

    /** Decides from a read that began after this waiter arrived. */
    void observe(Latch latch, Latch.Progress progress, Zeros zeros) {
        // Nothing is counted after an abort, so a zero that this waiter missed came before it.
        if (missedZero(latch, progress.zeroToken(), zeros)) {
            done.complete(null);
        } else if (progress.abortReason().isPresent()) {
            done.completeExceptionally(Latch.aborted(
                    engine.calls().background(latch.subject()),
                    progress.abortReason().get()));
        } else if (progress.atZero()) {
            done.complete(null);
        }
        alert.complete(null);
    }

    private boolean missedZero(Latch latch, String token, Zeros zeros) {
        if (firstToken != null) {
            return !token.equals(firstToken);
        }
        firstToken = token;
        // Clocks can disagree, so they are asked only if this first read was held up.
        boolean late = callerMovedOn
                || engine.health().failuresEver() != failuresBefore
                || (isBlocking && engine.context().nanoTime() - beganNanos > Waits.ONE_LOOK);
        return late && zeros.isSince(latch.head(), token, beganAt, beganNanos);
    }
}
