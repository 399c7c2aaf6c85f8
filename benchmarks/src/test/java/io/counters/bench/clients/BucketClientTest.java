package io.counters.bench.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.bench.load.Client;
import io.counters.bench.load.Shape;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class BucketClientTest {
    private static final List<String> NAMES = List.of("a", "b");

    @Test
    void theTokensInUseMustBeThoseGranted() throws Exception {
        try (Client client = withCapacity(5)) {
            client.create(NAMES);

            client.checkTotal("the total", NAMES, 2);
            assertThatThrownBy(() -> client.checkTotal("the total", NAMES, 1)).hasMessageContaining("the total is 2");
            assertThatThrownBy(() -> client.checkTotal("the total", NAMES, 3)).hasMessageContaining("the total is 2");
        }
    }

    @Test
    void aRefusalIsNotCountedAsACall() throws Exception {
        try (Client client = withCapacity(1)) {
            Client.Counter counter = client.counter("a");
            counter.increment().call();

            assertThatThrownBy(counter.increment()::call).hasMessageContaining("refused a token");
        }
    }

    @Test
    void onlyWholeTokensAreAllowedForAsRefilled() {
        assertThat(BucketPlan.draining(Shape.LONE).refilledIn(8.9)).isEqualTo(2);
        assertThat(BucketPlan.draining(Shape.SPREAD).refilledIn(599)).isZero();
    }

    private static Client withCapacity(long capacity) throws Exception {
        var plan = new BucketPlan(capacity, Duration.ofDays(1));
        return BucketClient.contender("library", () -> new LibraryLimiter("memory:"), shape -> plan)
                .connect()
                .call();
    }
}
