package io.counters.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.spi.Deadline;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RequestThreadsTest {
    private final RequestThreads threads = new RequestThreads("acme-request", "Acme");
    private final Deadline ample = Deadline.after(Duration.ofMinutes(1));

    @AfterEach
    void close() {
        threads.close(() -> {});
    }

    @Test
    void aRequestRunsOnADaemonAndItsFailureIsLeftToTheBackend() throws ExecutionException {
        assertThat(threads.call(() -> Thread.currentThread().isDaemon(), false, ample))
                .isTrue();
        assertThatThrownBy(() -> threads.call(() -> Long.valueOf("x"), false, ample))
                .isInstanceOf(ExecutionException.class)
                .hasCauseInstanceOf(NumberFormatException.class);
    }

    @Test
    void aWriteThatIsGivenUpIsInterrupted() {
        Thread caller = Thread.currentThread();
        AtomicBoolean interrupted = new AtomicBoolean();

        Throwable failure = catchThrowable(() -> threads.call(
                () -> {
                    caller.interrupt();
                    interrupted.set(
                            catchThrowable(() -> new CountDownLatch(1).await()) instanceof InterruptedException);
                    return "late";
                },
                true,
                ample));

        assertThat(Thread.interrupted()).isTrue();
        assertThat(failure).isInstanceOf(OutcomeUnknownException.class);
        await().untilTrue(interrupted);
    }

    @Test
    void nothingIsSentAfterTheDeadlineOrOnceClosed() {
        AtomicInteger sent = new AtomicInteger();

        assertThatThrownBy(() -> threads.call(sent::incrementAndGet, true, Deadline.after(Duration.ZERO)))
                .isInstanceOf(StoreUnavailableException.class);
        close();
        assertThatThrownBy(() -> threads.call(sent::incrementAndGet, true, ample))
                .isInstanceOf(StoreRejectedException.class);
        assertThat(sent).hasValue(0);
    }
}
