package io.counters.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.StoreRejectedException;
import java.net.ConnectException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class LazyConnectionTest {
    private final List<CompletableFuture<String>> attempts = new ArrayList<>();
    private final List<String> disconnected = new ArrayList<>();
    private final LazyConnection<String> connection = new LazyConnection<>(
            () -> {
                attempts.add(new CompletableFuture<>());
                return attempts.get(attempts.size() - 1);
            },
            disconnected::add);

    @Test
    void requestsShareAnAttemptUntilItFails() {
        assertThat(attempts).isEmpty();
        assertThat(connection.attempt()).isSameAs(connection.attempt());

        connection.attempt().completeExceptionally(new ConnectException());
        connection.attempt().complete("second");

        assertThat(connection.attempt()).isCompletedWithValue("second");
        assertThat(attempts).hasSize(2);
    }

    @Test
    void onlyAnAttemptThatHasEndedIsForgotten() {
        CompletableFuture<String> first = connection.attempt();

        connection.forget();
        assertThat(connection.attempt()).isSameAs(first);
        first.complete("first");
        connection.forget();

        assertThat(connection.attempt()).isNotDone();
        assertThat(disconnected).isEmpty();
    }

    @Test
    void aConnectionThatArrivesAfterClosingIsEndedOnce() {
        CompletableFuture<String> underWay = connection.attempt();

        assertThat(connection.close()).isNotDone();
        underWay.complete("late");

        assertThat(connection.close()).isCompleted();
        assertThat(disconnected).containsExactly("late");
        assertThatThrownBy(connection::attempt).isInstanceOf(StoreRejectedException.class);
    }

    @Test
    void closingAfterAFailureSucceeds() {
        connection.attempt().completeExceptionally(new ConnectException());

        assertThat(connection.close()).isCompleted();
        assertThat(disconnected).isEmpty();
    }
}
