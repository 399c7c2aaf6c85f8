package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.AtomicLongOptions;
import io.counters.Counters;
import io.counters.DistributedAtomicLong;
import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A write that returns was applied once, and one that is refused never is, whatever the network does. */
abstract class ExactlyOnceContract extends Subject {
    private static final AtomicLongOptions NOT_NEGATIVE =
            AtomicLongOptions.defaults().withMinValue(0);

    ExactlyOnceContract(SharedStores stores) {
        super(stores);
    }

    @Test
    void aLostReplyIsSettledThoughAnotherClientAddsBeforeTheRetry() {
        FaultyStore store = faultyStore();
        DistributedAtomicLong theirs = client().atomicLong("n");
        AtomicLong theirValue = new AtomicLong();
        store.network().loseReplyAfter(Request::isChange, () -> theirValue.set(theirs.increment()));

        assertThat(client(store).atomicLong("n").increment()).isEqualTo(1);
        assertThat(theirValue).hasValue(2);
        assertThat(theirs.get()).isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource(names = {"LOSE_REQUEST", "LOSE_REPLY", "DUPLICATE", "OUTAGE"})
    void oneFaultOnAnyKindOfWriteGoesUnnoticed(Fault fault) {
        FaultyStore store = faultyStore();
        Counters client = client(store);
        DistributedAtomicLong counter = client.atomicLong("n", 10);
        Function<Supplier<Object>, Object> struck = call -> {
            store.network().once(Request::isCreate, fault);
            store.network().once(Request::isChange, fault);
            Object result = call.get();
            store.heal();
            return result;
        };

        assertThat(struck.apply(counter::increment)).isEqualTo(11L);
        assertThat(struck.apply(() -> counter.add(5, "key"))).isEqualTo(16L);
        assertThat(struck.apply(() -> counter.compareAndSet(16, 20))).isEqualTo(true);
        assertThat(struck.apply(() -> counter.getAndSet(30))).isEqualTo(20L);
        assertThat(struck.apply(() -> client.shardedCounter("n").add(5, "key"))).isEqualTo(true);
        assertThat(struck.apply(() -> client.createCountDownLatch("n", 3).countDown("task")))
                .isEqualTo(true);
        assertThat(counter.get()).isEqualTo(30);
        assertThat(client.shardedCounter("n").sum()).isEqualTo(5);
        assertThat(client.getCountDownLatch("n").getCount()).isEqualTo(2);
    }

    @Test
    void clientsOnABadNetworkHandOutEachNumberOnce() {
        List<Counters> clients = IntStream.range(0, 3)
                .mapToObj(seed -> {
                    FaultyStore store = faultyStore();
                    store.oneIn(6, Fault.LOSE_REPLY, seed);
                    store.oneIn(10, Fault.LOSE_REQUEST, seed + 10);
                    store.oneIn(10, Fault.DUPLICATE, seed + 20);
                    return client(store);
                })
                .toList();

        List<Long> values =
                inParallel(12, 15, i -> clients.get(i % 3).atomicLong("n").increment());

        assertThat(values).containsExactlyInAnyOrderElementsOf(oneTo(180));
        assertThat(client().atomicLong("n").get()).isEqualTo(180);
    }

    @Test
    void aDelayedAddWhoseResendWasRefusedDoesNotApplyOnceThereIsRoom() {
        FaultyStore store = faultyStore();
        DistributedAtomicLong theirs = client().atomicLong("seats", NOT_NEGATIVE);
        DistributedAtomicLong seats = client(store).atomicLong("seats", NOT_NEGATIVE);
        seats.add(1);
        theirs.decrement();
        HeldWrite original = store.holdNextWrite();

        assertThat(seats.tryAdd(-1)).isEmpty();
        theirs.add(5);
        original.deliver();

        assertThat(theirs.get()).isEqualTo(5);
    }

    @Test
    void aDelayedCompareAndSetThatWasReportedFalseNeverApplies() {
        FaultyStore store = faultyStore();
        DistributedAtomicLong theirs = client().atomicLong("n");
        DistributedAtomicLong counter = client(store).atomicLong("n");
        counter.set(1);
        theirs.set(2);
        HeldWrite original = store.holdNextWrite();

        assertThat(counter.compareAndSet(1, 100)).isFalse();
        theirs.set(1);
        original.deliver();

        assertThat(theirs.get()).isEqualTo(1);
    }

    @Test
    void aLateCopyNeverAppliesHoweverLateItIs() {
        FaultyStore store = faultyStore();
        AtomicLongOptions options = AtomicLongOptions.defaults().withExpireAfterCreate(HOUR.multipliedBy(2));
        DistributedAtomicLong counter = client(store).atomicLong("n", options).start();
        HeldWrite copy = store.holdNextWrite();
        assertThat(counter.add(100)).isEqualTo(100);

        copy.deliver();
        assertThat(counter.get()).as("while its receipt is there").isEqualTo(100);

        clock.advance(HOUR);
        client().atomicLong("n").increment();
        copy.deliver();
        assertThat(counter.get()).as("once its receipt is pruned").isEqualTo(101);

        clock.advance(HOUR);
        client().atomicLong("n").increment();
        copy.deliver();
        assertThat(counter.get())
                .as("once the counter has expired and been created again")
                .isEqualTo(1);
    }

    @Test
    void aClientWhoseClockIsBehindThePrunedReceiptsCanStillWrite() {
        client().atomicLong("n").increment();
        Clock slow = Clock.fixed(clock.instant().minus(HOUR), clock.getZone());
        clock.advance(HOUR);
        client().atomicLong("n").increment();

        assertThat(client(faultyStore(), builder -> builder.clock(slow))
                        .atomicLong("n")
                        .increment())
                .isEqualTo(3);
    }

    @Test
    void anOutageIsReportedAsUnavailableAndTheWriteIsNotMadeAfterIt() {
        FaultyStore store = faultyStore();
        DistributedAtomicLong counter = impatientClient(store).atomicLong("n");
        eventually(() -> counter.add(1, "before"));
        store.always(Fault.OUTAGE);

        assertThatThrownBy(() -> counter.add(100)).isInstanceOf(StoreUnavailableException.class);

        store.heal();
        eventually(() -> counter.add(1, "after"));
        assertThat(client().atomicLong("n").get()).isEqualTo(2);
    }

    @ParameterizedTest(name = "the original arrives first: {0}")
    @ValueSource(booleans = {true, false})
    void anUnknownOutcomeIsSettledByRepeatingItsKey(boolean arrivesFirst) {
        FaultyStore store = faultyStore();
        DistributedAtomicLong counter =
                client(store, builder -> builder.timeout(BRIEF.multipliedBy(2))).atomicLong("n");
        eventually(() -> counter.add(1, "before"));
        HeldWrite original = store.holdNextWrite();
        store.always(Fault.OUTAGE);

        assertThatThrownBy(() -> counter.add(5, "key")).isInstanceOf(OutcomeUnknownException.class);

        if (arrivesFirst) {
            original.deliver();
        }
        assertThat(client().atomicLong("n").add(5, "key")).isEqualTo(6);
        original.deliver();
        assertThat(client().atomicLong("n").get()).isEqualTo(6);
    }

    @Test
    void aLostReplyWhoseCounterIsThenDeletedIsUnknownAndIsNotAppliedToItsSuccessor() {
        FaultyStore store = faultyStore();
        Counters other = client();
        store.network().loseReplyAfter(Request::isChange, () -> {
            other.admin().deleteAtomicLong("n");
            other.atomicLong("n").add(100);
        });

        assertThatThrownBy(client(store).atomicLong("n")::increment).isInstanceOf(OutcomeUnknownException.class);
        assertThat(other.atomicLong("n").get()).isEqualTo(100);
    }

    @Test
    void aLostReplyWhoseReceiptIsThenPrunedIsNotAppliedAgain() {
        FaultyStore store = faultyStore();
        Counters other = client();
        store.network().loseReplyAfter(Request::isChange, () -> {
            clock.advance(HOUR);
            other.atomicLong("n").add(100);
        });

        Object result = resultOf(client(store).atomicLong("n").addAsync(1).handle((value, e) -> e == null ? value : e));

        assertThat(result)
                .satisfiesAnyOf(
                        value -> assertThat(value).isEqualTo(1L),
                        e -> assertThat(e).isInstanceOf(OutcomeUnknownException.class));
        assertThat(other.atomicLong("n").get()).isEqualTo(101);
    }

    @Test
    void aRejectionIsNotRetriedAndChangesNothing() {
        FaultyStore store = faultyStore();
        DistributedAtomicLong counter = client(store).atomicLong("n").start();
        store.onNextWrite(Fault.REJECT);

        assertThatThrownBy(() -> counter.add(100)).isInstanceOf(StoreRejectedException.class);
        assertThat(counter.increment()).isEqualTo(1);
    }

    @Test
    void aRejectionAfterALostReplyDoesNotClaimThatNothingChanged() {
        FaultyStore store = faultyStore();
        DistributedAtomicLong counter =
                client(store, builder -> builder.timeout(BRIEF.multipliedBy(2))).atomicLong("n");
        eventually(() -> counter.add(1, "before"));
        store.onNextWrite(Fault.LOSE_REQUEST);
        store.always(Fault.REJECT);

        assertThatThrownBy(counter::increment).isInstanceOf(OutcomeUnknownException.class);
    }
}
