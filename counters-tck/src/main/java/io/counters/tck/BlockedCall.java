package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.awaitility.core.ThrowingRunnable;

/** A call on a thread of its own, which has begun to wait by the time that the constructor returns. */
final class BlockedCall {
    private final CompletableFuture<Optional<Throwable>> ended = new CompletableFuture<>();
    private final AtomicBoolean keptFlag = new AtomicBoolean();
    private final Thread thread;

    BlockedCall(ThrowingRunnable call) {
        thread = new Thread(() -> {
            Throwable thrown = catchThrowable(call::run);
            keptFlag.set(Thread.currentThread().isInterrupted());
            ended.complete(Optional.ofNullable(thrown));
        });
        thread.setDaemon(true);
        thread.start();
        Subject.eventually(() -> assertThat(thread.getState())
                .isIn(Thread.State.WAITING, Thread.State.TIMED_WAITING, Thread.State.TERMINATED));
        assertThat(ended).as("a call that should block").isNotDone();
    }

    /** Interrupts the call, which must then throw promptly, and returns what it threw. */
    Throwable interrupt() {
        thread.interrupt();
        assertThat(ended).succeedsWithin(Subject.PROMPTLY);
        return end().orElseThrow(() -> new AssertionError("The interrupted call returned normally"));
    }

    /** Waits for the call to end, and returns what it threw. */
    Optional<Throwable> end() {
        return Subject.resultOf(ended);
    }

    boolean keptInterruptFlag() {
        return keptFlag.get();
    }
}
