package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.AddResult;
import io.counters.AtomicLongOptions;
import io.counters.CounterNotFoundException;
import io.counters.CounterOutOfRangeException;
import io.counters.Counters;
import io.counters.DistributedAtomicLong;
import io.counters.ShardedCounter;
import io.counters.ShardedCounterOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Idempotency keys on an atomic long, and looking them up. */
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
    void theFirstAddIsToldFromARepeatAlsoWhenItsReplyIsLost() {
        FaultyStore store = faultyStore();
        store.network().once(Request::isChange, Fault.LOSE_REPLY);
        AtomicLongOptions bounded = AtomicLongOptions.defaults().withMaxValue(7);
        DistributedAtomicLong first = client(store).atomicLong("n", bounded);
        DistributedAtomicLong second = client().atomicLong("n", bounded);

        assertResult(first.addOnce(5, "a"), 5, false);
        assertThat(second.tryAddOnce(3, "b")).isEmpty();
        assertResult(second.tryAddOnce(2, "b").orElseThrow(), 7, false);
        assertResult(second.addOnce(5, "a"), 5, true);
        assertResult(first.tryAddOnce(2, "b").orElseThrow(), 7, true);

        assertThatThrownBy(() -> first.addOnce(1, "c")).isInstanceOf(CounterOutOfRangeException.class);
        assertThatIllegalArgumentException().isThrownBy(() -> first.addOnce(-1, "a"));
        assertThat(first.get()).isEqualTo(7);
    }

    private static void assertResult(AddResult result, long value, boolean repeated) {
        assertThat(result).extracting(AddResult::value, AddResult::repeated).containsExactly(value, repeated);
    }

    @Test
    void aKeyCanBeLookedUpUntilItOrItsCounterExpiresAndThatWritesNothing() {
        Instant start = clock.instant();
        Duration lifetime = HOUR.plusMinutes(30);
        Counters writer = client();
        DistributedAtomicLong atomic = writer.atomicLong(
                "n", AtomicLongOptions.defaults().withKeyRetention(HOUR).withExpireAfterCreate(lifetime));
        ShardedCounter sharded = writer.shardedCounter(
                "n", ShardedCounterOptions.defaults().withKeyRetention(HOUR).withExpireAfterCreate(lifetime));
        FaultyStore store = faultyStore();
        AtomicInteger writes = new AtomicInteger();
        store.network().observe(request -> writes.addAndGet(request.isWrite() ? 1 : 0));
        Counters reader = client(store);
        Function<String, Stream<Optional<List<Object>>>> lookUp = key -> Stream.of(
                        reader.atomicLong("n").lookUp(key),
                        reader.shardedCounter("n").lookUp(key))
                .map(found -> found.map(add -> List.of(add.delta(), add.expiresAt())));
        assertThat(lookUp.apply("early")).containsOnly(Optional.empty());

        atomic.add(-5, "early");
        sharded.add(-5, "early");
        sharded.resize(1);
        assertThat(lookUp.apply("early")).containsOnly(Optional.of(List.of(-5L, start.plus(HOUR))));
        assertThat(lookUp.apply("late")).containsOnly(Optional.empty());

        clock.advance(HOUR);
        atomic.add(6, "late");
        sharded.add(6, "late");
        assertThat(lookUp.apply("early")).containsOnly(Optional.empty());
        assertThat(lookUp.apply("late")).containsOnly(Optional.of(List.of(6L, start.plus(lifetime))));

        clock.advance(Duration.ofMinutes(30));
        assertThat(lookUp.apply("late")).containsOnly(Optional.empty());
        DistributedAtomicLong required =
                reader.atomicLong("n", AtomicLongOptions.defaults().mustExist());
        assertThatThrownBy(() -> required.lookUp("late")).isInstanceOf(CounterNotFoundException.class);
        assertThatIllegalArgumentException().isThrownBy(() -> required.lookUp(" "));
        assertThat(writes).hasValue(0);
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
