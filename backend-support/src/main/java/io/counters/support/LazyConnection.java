package io.counters.support;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A client, a pool or a session that is made at the first request, and again after a failure to make it. Requests share
 * one attempt, and each {@linkplain Deadlines#await waits} for it until its own deadline. Thread-safe.
 *
 * @param <C> what is made
 */
public final class LazyConnection<C> {
    private final Supplier<CompletableFuture<C>> connect;
    private final Consumer<? super C> disconnect;
    private volatile @Nullable CompletableFuture<C> attempt;
    private @Nullable CompletableFuture<?> closing;

    /**
     * Connects to nothing yet.
     *
     * @param connect starts an attempt without blocking, if need be on {@link DaemonThreads}; one that fails closes
     *     what it has opened
     * @param disconnect ends what an attempt has made
     */
    public LazyConnection(Supplier<CompletableFuture<C>> connect, Consumer<? super C> disconnect) {
        this.connect = connect;
        this.disconnect = disconnect;
    }

    /**
     * Returns the attempt that has succeeded or is under way, or else starts one.
     *
     * @throws io.counters.StoreRejectedException if this is closed
     */
    public CompletableFuture<C> attempt() {
        CompletableFuture<C> known = attempt;
        return known == null || known.isCompletedExceptionally() ? renewed() : known;
    }

    private synchronized CompletableFuture<C> renewed() {
        if (closing != null) {
            throw StoreFailures.closed();
        }
        CompletableFuture<C> current = attempt;
        if (current == null || current.isCompletedExceptionally()) {
            current = connect.get();
            attempt = current;
        }
        return current;
    }

    /** Drops what was made, without disconnecting it, so that the next request starts anew. An attempt goes on. */
    public synchronized void forget() {
        CompletableFuture<C> current = attempt;
        if (current != null && current.isDone()) {
            attempt = null;
        }
    }

    /**
     * Disconnects, once: now, or when the attempt that is under way succeeds.
     *
     * @return a future that ends after that, and never fails
     */
    public synchronized CompletableFuture<?> close() {
        CompletableFuture<?> ended = closing;
        if (ended == null) {
            CompletableFuture<C> last = attempt;
            attempt = null;
            ended = last == null
                    ? CompletableFuture.completedFuture(true)
                    : last.thenAccept(disconnect).handle((done, failure) -> true);
            closing = ended;
        }
        return ended;
    }
}
