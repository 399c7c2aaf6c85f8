package io.counters.core.call;

import io.counters.CountersException;
import io.counters.core.thread.Callbacks;
import io.counters.core.thread.Ticker;
import io.micrometer.core.instrument.Tags;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Caps the asynchronous calls that are under way, and times them out with one shared timer rather than one each. */
final class AsyncCalls {
    private final Context context;
    private final Callbacks callbacks;
    private final int maxQueued;
    private final Semaphore room;
    private final Queue<Pending<?>> pending = new ConcurrentLinkedQueue<>();
    private final Ticker watchdog;

    AsyncCalls(Context context, Callbacks callbacks, int maxQueued, long tickNanos) {
        this.context = context;
        this.callbacks = callbacks;
        this.maxQueued = maxQueued;
        this.room = new Semaphore(maxQueued);
        this.watchdog = new Ticker(context.scheduler(), tickNanos, () -> !pending.isEmpty(), this::expire);
        context.meters()
                .gauge(
                        "counters.queue.capacity",
                        "The cap on queued asynchronous calls",
                        Tags.empty(),
                        () -> maxQueued);
    }

    /** Starts a call. {@code onEnd} runs once, with the failure if there is one. */
    <T> CompletableFuture<T> start(
            Call call, Function<Call, CompletableFuture<T>> body, Consumer<@Nullable RuntimeException> onEnd) {
        CountersException refusal = awaitRoom(call);
        if (refusal != null) {
            onEnd.accept(refusal);
            return CompletableFuture.failedFuture(refusal);
        }
        Pending<T> entry = new Pending<>(call, onEnd);
        pending.add(entry);
        watchdog.start();
        try {
            Calls.whenDone(body.apply(call), entry::end);
        } catch (RuntimeException e) {
            entry.end(null, e);
        }
        return entry.future;
    }

    private @Nullable CountersException awaitRoom(Call call) {
        try {
            return room.tryAcquire() || room.tryAcquire(call.deadline() - context.nanoTime(), TimeUnit.NANOSECONDS)
                    ? null
                    : call.failed(maxQueued + " asynchronous calls are queued, and none ended in time", null);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return call.failed("interrupted", e);
        }
    }

    private void expire() {
        long now = context.nanoTime();
        pending.removeIf(entry -> {
            if (!entry.ended.get() && now - entry.call.deadline() >= 0) {
                entry.end(null, entry.call.timedOut());
            }
            return entry.ended.get();
        });
    }

    /** Fails whatever closing could not wait for. */
    void abandonAll() {
        for (Pending<?> entry : pending) {
            if (!entry.ended.get()) {
                entry.end(null, entry.call.failed("the client was closed", null));
            }
        }
    }

    private final class Pending<T> {
        private final Call call;
        private final Consumer<@Nullable RuntimeException> onEnd;
        private final Executor ender = callbacks.forCaller();
        private final CompletableFuture<T> future = new CompletableFuture<>();
        private final AtomicBoolean ended = new AtomicBoolean();

        Pending(Call call, Consumer<@Nullable RuntimeException> onEnd) {
            this.call = call;
            this.onEnd = onEnd;
        }

        void end(@Nullable T result, @Nullable Throwable cause) {
            if (ended.getAndSet(true)) {
                return;
            }
            RuntimeException failure = cause == null ? null : call.explain(cause);
            ender.execute(() -> {
                // Not sooner, so that results waiting for slow callbacks count toward the cap.
                room.release();
                Calls.complete(future, result, failure);
            });
            onEnd.accept(failure);
        }
    }
}
