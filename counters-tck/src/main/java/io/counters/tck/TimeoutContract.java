package io.counters.tck;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.counters.AtomicLongOptions;
import io.counters.CounterOutOfRangeException;
import io.counters.Counters;
import io.counters.DistributedAtomicLong;
import io.counters.OutcomeUnknownException;
import io.counters.StoreUnavailableException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every call ends in time and answers an interrupt, and one caller's trouble is not another's. */
abstract class TimeoutContract extends Subject {
    TimeoutContract(SharedStores stores) {
        super(stores);
    }

    @ParameterizedTest
    @EnumSource(names = {"OUTAGE", "FREEZE"})
    void everyCallEndsInTimeAndNamesTheStoreTheCounterAndTheCause(Fault fault) {
        FaultyStore store = faultyStore();
        store.always(fault);
        Counters client = impatientClient(store);
        List<String> calls = List.copyOf(Operations.on(client, "any").keySet());
        long start = System.nanoTime();

        List<Throwable> failures = inParallel(
                calls.size(),
                i -> catchThrowable(
                        requireNonNull(Operations.on(client, "orders-" + i).get(calls.get(i)))::run));

        assertThat(since(start)).isLessThan(PROMPTLY);
        for (int i = 0; i < calls.size(); i++) {
            assertThat(failures.get(i))
                    .as(calls.get(i))
                    .isInstanceOfAny(StoreUnavailableException.class, OutcomeUnknownException.class)
                    .hasMessageContainingAll(
                            store.location(),
                            Set.of("sums", "list", "sweep").contains(calls.get(i)) ? namespace : "orders-" + i);
        }
        assertThat(failures).anySatisfy(failure -> assertThat(failure).hasMessageContaining("simulated"));
    }

    @Test
    void everyBlockedCallAnswersAnInterruptAndKeepsTheFlag() {
        FaultyStore store = faultyStore();
        store.always(Fault.FREEZE);
        Map<String, Runnable> calls = Operations.on(client(store), "n");
        calls.keySet().removeIf(call -> call.endsWith("Async") || call.endsWith("ShardedCounter"));

        List<String> names = List.copyOf(calls.keySet());
        List<BlockedCall> blocked =
                calls.values().stream().map(call -> new BlockedCall(call::run)).toList();

        // Together, since each of a latch's counts gives the store a second more.
        List<Throwable> failures = inParallel(names.size(), i -> blocked.get(i).interrupt());

        for (int i = 0; i < names.size(); i++) {
            assertThat(failures.get(i))
                    .as(names.get(i))
                    .isInstanceOfAny(StoreUnavailableException.class, OutcomeUnknownException.class);
            assertThat(blocked.get(i).keptInterruptFlag()).as(names.get(i)).isTrue();
        }
    }

    @Test
    void aCallerInterruptedAfterItsWriteWasSentIsToldThatTheOutcomeIsUnknownAndOthersCarryOn() {
        FaultyStore store = faultyStore();
        DistributedAtomicLong counter = client(store).atomicLong("n").start();
        Gate first = gateBefore(store, Request::isChange);
        Gate second = gateBefore(store, Request::isChange);
        Future<Long> opener = counter.addAsync(1);
        first.awaitArrival();
        BlockedCall interrupted = new BlockedCall(() -> counter.add(10));
        Future<Long> companion = counter.addAsync(100);
        first.open();
        second.awaitArrival();

        assertThat(interrupted.interrupt()).isInstanceOf(OutcomeUnknownException.class);
        second.open();

        assertThat(resultOf(opener)).isEqualTo(1);
        assertThat(resultOf(companion)).isIn(101L, 111L).isEqualTo(counter.get());
    }

    @Test
    void aCallThatIsInterruptedBeforeItIsSentIsWithdrawn() {
        FaultyStore store = faultyStore();
        DistributedAtomicLong counter = client(store).atomicLong("n").start();
        Gate gate = gateBefore(store, Request::isChange);
        Future<Long> ahead = counter.addAsync(1);
        gate.awaitArrival();

        assertThat(new BlockedCall(() -> counter.add(100)).interrupt()).isInstanceOf(StoreUnavailableException.class);
        gate.open();

        assertThat(resultOf(ahead)).isEqualTo(1);
        assertThat(counter.increment()).isEqualTo(2);
    }

    @Test
    void aCallIsNotCutShortByTheTimeoutOfTheOneAheadOfIt() {
        Duration timeout = Duration.ofSeconds(1);
        FaultyStore store = faultyStore();
        DistributedAtomicLong counter =
                client(store, builder -> builder.timeout(timeout)).atomicLong("n");
        eventually(() -> counter.add(1, "before"));
        store.always(Fault.OUTAGE);
        Future<Long> ahead = counter.addAsync(100);
        long aheadStart = System.nanoTime();
        eventually(() -> assertThat(since(aheadStart)).isGreaterThan(timeout.dividedBy(2)));
        long start = System.nanoTime();
        CompletableFuture<Long> behind = counter.addAsync(1);
        Future<Duration> took = behind.handle((value, failure) -> since(start));

        assertThatThrownBy(() -> resultOf(ahead)).isInstanceOf(StoreUnavailableException.class);
        store.heal();

        // On a busy machine it may time out as well, but only when its own time is up.
        if (resultOf(took).compareTo(timeout.multipliedBy(9).dividedBy(10)) < 0) {
            assertThat(resultOf(behind)).isEqualTo(2);
        }
        assertThat(client().atomicLong("n").get()).isIn(1L, 2L);
    }

    @Test
    void aRefusalFailsNoOtherCallOfItsBatch() {
        FaultyStore store = faultyStore();
        DistributedAtomicLong seats = client(store)
                .atomicLong("seats", AtomicLongOptions.defaults().withMinValue(0))
                .start();
        Gate gate = gateBefore(store, Request::isChange);
        Future<Long> opener = seats.addAsync(5, "key");
        gate.awaitArrival();
        Future<Long> before = seats.addAsync(-2);
        Future<Long> tooMany = seats.addAsync(-4);
        Future<Long> misused = seats.addAsync(1, "key");
        Future<Long> after = seats.addAsync(-3);
        gate.open();

        assertThat(resultsOf(List.of(opener, before, after))).containsExactly(5L, 3L, 0L);
        assertThatThrownBy(() -> resultOf(tooMany)).isInstanceOf(CounterOutOfRangeException.class);
        assertThatIllegalArgumentException().isThrownBy(() -> resultOf(misused));
    }

    @Test
    void aSlowCallbackHoldsUpNoOtherCall() {
        FaultyStore store = faultyStore();
        DistributedAtomicLong counter = client(store).atomicLong("n").start();
        Gate gate = gateBefore(store, Request::isChange);
        Future<Long> opener = counter.addAsync(1);
        gate.awaitArrival();
        Gate callback = gate();
        Future<Void> slow = counter.addAsync(1).thenRun(callback);
        Future<Long> companion = counter.addAsync(1);
        gate.open();
        callback.awaitArrival();

        assertThat(companion).succeedsWithin(PROMPTLY).isEqualTo(3L);
        assertThat(counter.increment()).isEqualTo(4);
        assertThat(resultOf(opener)).isEqualTo(1);
        assertThat(slow).isNotDone();
    }

    @Test
    void aCallbackMayMakeABlockingCallOnTheSameCounter() {
        FaultyStore store = faultyStore();
        DistributedAtomicLong counter = client(store).atomicLong("n");
        Gate gate = gateBefore(store, Request::isChange);
        Future<Long> nested = counter.addAsync(1).thenApply(value -> counter.add(10));
        gate.open();

        assertThat(resultOf(nested)).isEqualTo(11);
    }

    @Test
    void aStuckCounterHoldsUpNoOther() {
        FaultyStore store = faultyStore();
        Counters client = client(store);
        Gate gate = gateBefore(store, Request::isChange);
        Future<Long> stuck = client.atomicLong("stuck").addAsync(1);
        gate.awaitArrival();

        assertThat(client.atomicLong("free").increment()).isEqualTo(1);
        assertThat(stuck).isNotDone();
    }
}
