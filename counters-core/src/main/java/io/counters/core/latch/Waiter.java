package io.counters.core.latch;

import io.counters.LatchAbortedException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One wait on a latch. Thread-safe. */
final class Waiter {
    private final CompletableFuture<Void> done;
    private volatile CompletableFuture<Void> look = new CompletableFuture<>();
    private volatile @Nullable String firstToken;

    Waiter(CompletableFuture<Void> done) {
        this.done = done;
    }

    CompletableFuture<Void> done() {
        return done;
    }

    /** Returns what to complete after the next read that begins, once this waiter has been shown its result. */
    CompletableFuture<Void> look() {
        return look;
    }

    /** Asks for a read that begins after now. */
    void lookAgain() {
        look = new CompletableFuture<>();
    }

    /** Decides from a read that began after this waiter arrived. */
    void observe(Latch.Progress progress, Function<String, LatchAbortedException> aborted) {
        if (firstToken == null) {
            firstToken = progress.zeroToken();
        }
        // Nothing is counted after an abort, so a zero that this waiter missed came before it.
        if (!progress.zeroToken().equals(firstToken)) {
            done.complete(null);
        } else if (progress.abortReason().isPresent()) {
            done.completeExceptionally(aborted.apply(progress.abortReason().get()));
        } else if (progress.atZero()) {
            done.complete(null);
        }
    }
}
