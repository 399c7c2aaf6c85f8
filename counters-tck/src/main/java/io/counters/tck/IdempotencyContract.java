package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.counters.AtomicLongOptions;
import io.counters.Counters;
import io.counters.DistributedAtomicLong;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Idempotency keys on an atomic long. */
abstract class IdempotencyContract extends Subject {
    IdempotencyContract(SharedStores stores) {
        super(stores);
    }

    @Test
    void aRepeatFromAnyClientChangesNothingAndReturnsTheFirstResult() {
        DistributedAtomicLong first = client().atomicLong("n", 10);
        DistributedAtomicLong second = client().atomicLong("n");
        assertThat(first.add(5, "key")).isEqualTo(15);
        second.add(100);

        assertThat(first.add(5, "key")).isEqualTo(15);
        assertThat(second.tryAdd(5, "key")).hasValue(15);
        assertThat(resultOf(second.addAsync(5, "key"))).isEqualTo(15);
        assertThat(first.get()).isEqualTo(115);
        assertThat(client().atomicLong("another").add(1, "key")).isEqualTo(1);
    }

    @Test
    void theSameKeyWithAnotherDeltaIsAnError() {
        client().atomicLong("n").add(5, "key");
        DistributedAtomicLong counter = client().atomicLong("n");

        assertThatIllegalArgumentException().isThrownBy(() -> counter.add(6, "key"));
        assertThatIllegalArgumentException().isThrownBy(() -> counter.tryAdd(-5, "key"));
        assertThat(counter.get()).isEqualTo(5);
    }

    @Test
    void aRefusalDoesNotUseTheKeyUpAndARepeatIsNotRefused() {
        DistributedAtomicLong seats =
                client().atomicLong("seats", AtomicLongOptions.defaults().withMinValue(0));

        assertThat(seats.tryAdd(-3, "order")).isEmpty();
        seats.add(3);
        assertThat(seats.tryAdd(-3, "order")).hasValue(0);
        assertThat(seats.tryAdd(-3, "order")).hasValue(0);
    }

    @Test
    void aKeyIsKeptForItsRetentionCountedFromItsFirstUse() {
        DistributedAtomicLong counter =
                client().atomicLong("n", AtomicLongOptions.defaults().withKeyRetention(HOUR));
        counter.add(1, "key");

        clock.advance(HOUR.minusMillis(1));
        assertThat(counter.add(1, "key")).isEqualTo(1);
        clock.advance(Duration.ofMillis(1));
        assertThat(counter.add(10, "key")).isEqualTo(11);
        assertThat(counter.add(10, "key")).isEqualTo(11);
    }

    @Test
    void aKeyRepeatedWithinOneBatchCountsOnce() {
        FaultyStore store = faultyStore();
        DistributedAtomicLong counter = client(store).atomicLong("n");
        Gate gate = gateBefore(store, Request::isChange);
        List<Future<Long>> adds = new ArrayList<>(List.of(counter.addAsync(1, "a")));
        gate.awaitArrival();
        Stream.of("b", "a", "b", "c").forEach(key -> adds.add(counter.addAsync(1, key)));
        Future<Long> misused = counter.addAsync(2, "c");
        gate.open();

        assertThat(resultsOf(adds)).containsExactly(1L, 2L, 1L, 2L, 3L);
        assertThatIllegalArgumentException().isThrownBy(() -> resultOf(misused));
        assertThat(counter.get()).isEqualTo(3);
    }

    @Test
    void clientsRacingWithTheSameKeysAllGetTheSameResults() {
        List<Counters> clients = clients(3);
        List<String> keys = numbered("key", 250);

        List<List<Long>> results = inParallel(
                3,
                i -> resultsOf(keys.stream()
                        .map(key -> clients.get(i).atomicLong("n").addAsync(1, key))
                        .toList()));

        assertThat(results).containsOnly(results.get(0));
        assertThat(results.get(0)).containsExactlyInAnyOrderElementsOf(oneTo(250));
        assertThat(client().atomicLong("n").get()).isEqualTo(250);
    }
}
