package io.counters.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.counters.OutcomeUnknownException;
import io.counters.StoreUnavailableException;
import io.counters.spi.Deadline;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class DeadlinesTest {
    private final CompletableFuture<String> reply = new CompletableFuture<>();

    @Test
    void aTimeoutIsAnUnknownOutcomeOnlyForAWrite() {
        Deadline deadline = Deadline.after(Duration.ofMillis(5));

        assertThatThrownBy(() -> Deadlines.await(reply, deadline, "Acme", false))
                .isInstanceOf(StoreUnavailableException.class)
                .hasMessage("Acme did not answer in time")
                .hasCauseInstanceOf(TimeoutException.class);
        assertThat(deadline.hasPassed()).isTrue();
        assertThatThrownBy(() -> Deadlines.await(reply, deadline, "Acme", true))
                .isInstanceOf(OutcomeUnknownException.class);
        assertThat(reply).isNotDone();
    }

    @Test
    void aReplyThatIsThereCountsEvenAfterTheDeadline() throws ExecutionException {
        reply.complete("applied");

        assertThat(Deadlines.await(reply, Deadline.after(Duration.ZERO), "Acme", true))
                .isEqualTo("applied");
    }

    @Test
    void anInterruptEndsTheWaitAndStaysSet() {
        Deadline deadline = Deadline.after(Duration.ofMinutes(1));
        Thread.currentThread().interrupt();

        Throwable waiting = catchThrowable(() -> Deadlines.await(reply, deadline, "Acme", true));
        Throwable sending = catchThrowable(() -> Deadlines.requireTimeLeft(deadline, "Acme"));

        assertThat(Thread.interrupted()).isTrue();
        assertThat(waiting).isInstanceOf(OutcomeUnknownException.class).hasMessageContaining("interrupted");
        assertThat(sending).isInstanceOf(StoreUnavailableException.class).hasMessageContaining("interrupted");
    }

    @Test
    void aSocketsTimeoutIsNeverZeroAndNeverOverflows() {
        assertThat(Deadlines.timeoutMillis(Deadline.after(Duration.ZERO))).isOne();
        assertThat(Deadlines.timeoutMillis(Deadline.after(Duration.ofDays(365))))
                .isEqualTo(Integer.MAX_VALUE);
    }

    @Test
    void aStepFitsOnlyWithRoomToSpare() {
        long anHourAgo = System.nanoTime() - Duration.ofHours(1).toNanos();

        assertThat(Deadlines.fitsAnotherStep(Deadline.after(Duration.ofHours(4)), anHourAgo))
                .isTrue();
        assertThat(Deadlines.fitsAnotherStep(Deadline.after(Duration.ofHours(2)), anHourAgo))
                .isFalse();
    }
}
