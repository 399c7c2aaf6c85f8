package io.counters.core;

import static io.counters.ConnectionState.CLOSED;
import static io.counters.ConnectionState.CONNECTED;
import static io.counters.ConnectionState.DISCONNECTED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.counters.ConnectionState;
import io.counters.Counters;
import io.counters.CountersException;
import io.counters.StoreUnavailableException;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ConnectionStateTest {
    private final AtomicInteger failuresLeft = new AtomicInteger();
    private final List<ConnectionState> states = new CopyOnWriteArrayList<>();

    private Counters open() {
        return DistributedCounters.builder()
                .timeout(Duration.ofSeconds(1))
                .store(Intercepted.store((method, request) -> {
                    if (!method.equals("watch") && failuresLeft.getAndDecrement() > 0) {
                        throw new StoreUnavailableException("connection refused");
                    }
                    return request.call();
                }))
                .build();
    }

    @Test
    void anOutageAndTheRecoveryAreToldInOrderWithNoFurtherCall() {
        try (Counters counters = open()) {
            counters.onConnectionState(state -> {
                throw new IllegalStateException("one listener's bug must not silence the next");
            });
            counters.onConnectionState(states::add);
            counters.atomicLong("n").increment();
            failuresLeft.set(Integer.MAX_VALUE);
            assertThatThrownBy(counters.atomicLong("line\nbreak")::increment)
                    .isInstanceOf(StoreUnavailableException.class)
                    .hasMessageContainingAll("memory:", "connection refused")
                    .hasMessageNotContaining("\n");
            assertThat(counters.connectionState()).isEqualTo(DISCONNECTED);
            failuresLeft.set(0);
            await().until(() -> counters.connectionState() == CONNECTED);
        }
        assertThat(states).containsExactly(CONNECTED, DISCONNECTED, CONNECTED, CLOSED);
    }

    @Test
    void aStoreThatComesAndGoesIsLoggedOnce() {
        PrintStream original = System.err;
        var log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, UTF_8));
        try (Counters counters = open()) {
            counters.onConnectionState(states::add);
            for (int outage = 0; outage < 3; outage++) {
                failuresLeft.set(2);
                counters.atomicLong("n").increment();
            }
        } finally {
            System.setErr(original);
        }
        assertThat(states).filteredOn(DISCONNECTED::equals).hasSize(3);
        assertThat(log.toString(UTF_8)).containsOnlyOnce("does not answer").containsOnlyOnce("answers again");
    }

    @Test
    void oneFailedRequestIsNoOutage() {
        try (Counters counters = open()) {
            counters.onConnectionState(states::add);
            failuresLeft.set(1);
            counters.atomicLong("n").increment();
        }
        assertThat(states).containsExactly(CONNECTED, CLOSED);
    }

    @Test
    void aListenerThatHasLeftHearsNothing() {
        try (Counters counters = open()) {
            counters.onConnectionState(states::add).close();
            counters.atomicLong("n").increment();
        }
        assertThat(states).isEmpty();
    }

    @Test
    void aWaitersFailedPollsAreBackgroundErrors() {
        List<CountersException> errors = new CopyOnWriteArrayList<>();
        try (Counters counters = open()) {
            counters.onBackgroundError(errors::add);
            var latch = counters.createCountDownLatch("job", 1);
            failuresLeft.set(Integer.MAX_VALUE);
            CompletableFuture<Void> waiting = latch.awaitAsync();
            await().until(() -> !errors.isEmpty());
            assertThat(errors.get(0)).hasMessageContainingAll("job", "connection refused");
            failuresLeft.set(0);
            latch.countDown();
            assertThat(waiting).succeedsWithin(Duration.ofSeconds(10));
        }
    }
}
