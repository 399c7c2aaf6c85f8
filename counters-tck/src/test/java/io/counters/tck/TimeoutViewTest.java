package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.CounterKind;
import io.counters.Counters;
import io.counters.StoreUnavailableException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class TimeoutViewTest extends OnMemory {
    private final FaultyStore store = faultyStore();

    @Test
    void everyKindOfCallTakesTheViewsTimeoutAndTheClientKeepsItsOwn() {
        Counters client = client(store);
        Counters view = client.withTimeout(Duration.ofMillis(50));
        store.always(Fault.OUTAGE);
        Future<Long> patient = client.atomicLong("n").addAsync(1);

        List<ThrowingCallable> calls = List.of(
                view.atomicLong("n")::increment,
                () -> resultOf(view.atomicLong("n").addAsync(1)),
                () -> view.values(List.of("n")),
                view.shardedCounter("n")::increment,
                view.shardedCounter("n")::sum,
                view.idSequence("n", 10)::next,
                view.getCountDownLatch("n")::countDown,
                () -> view.createCountDownLatch("n", 1),
                view.stock("n")::level,
                () -> view.quota("n", Operations.PLAN).tryAcquire(1),
                () -> view.admin().deleteLatch("n"),
                () -> view.admin().list(CounterKind.ATOMIC_LONG, "").toList(),
                view.admin()::sweep);
        for (ThrowingCallable call : calls) {
            assertThatThrownBy(call)
                    .isInstanceOf(StoreUnavailableException.class)
                    .hasMessageContaining("within 50 ms");
        }

        store.heal();
        assertThat(resultOf(patient)).isEqualTo(1);
    }

    @Test
    void aLongerTimeoutOutlastsTheClientsAndClosingWaitsForIt() {
        Counters client = client(store, builder -> builder.timeout(Duration.ofMillis(20)));
        store.always(Fault.OUTAGE);
        Future<Long> add = client.withTimeout(PATIENCE).atomicLong("n").addAsync(1);
        Future<?> closing = inBackground(() -> {
            client.close();
            return true;
        });
        // The pauses between this many attempts add up to several of the client's timeouts.
        eventually(() -> assertThat(store.calls()).isGreaterThan(6));

        store.heal();

        assertThat(resultOf(add)).isEqualTo(1);
        assertThat(closing).succeedsWithin(PROMPTLY);
    }

    @Test
    void aViewSharesItsClientsIdsAndItsLife() {
        Counters client = client(store);
        Counters view = client.withTimeout(PROMPTLY);

        assertThat(List.of(
                        client.idSequence("ids", 10).next(),
                        view.idSequence("ids", 10).next()))
                .containsExactly(1L, 2L);
        view.close();
        assertThat(List.of(
                        client.atomicLong("n").increment(), view.atomicLong("n").increment()))
                .containsExactly(1L, 2L);
        client.close();
        assertThatIllegalStateException().isThrownBy(view.atomicLong("n")::increment);
    }

    @Test
    void aTimeoutOutOfRangeIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> client().withTimeout(Duration.ZERO))
                .withMessageContaining("1 ms to a day");
    }
}
