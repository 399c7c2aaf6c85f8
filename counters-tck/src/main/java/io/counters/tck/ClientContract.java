package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.counters.ConnectionState;
import io.counters.Counters;
import io.counters.DistributedAtomicLong;
import io.counters.DistributedCountDownLatch;
import io.counters.DistributedCountUpDownLatch;
import io.counters.StoreUnavailableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Handles, batching, the cap on queued calls, and closing. */
abstract class ClientContract extends Subject {
    ClientContract(SharedStores stores) {
        super(stores);
    }

    @Test
    void buildingAClientAndGettingHandlesDoesNoIo() {
        FaultyStore store = faultyStore();
        Counters client = client(store);

        assertThat(Operations.on(client, "n")).isNotEmpty();
        assertThat(client.connectionState()).isEqualTo(ConnectionState.CONNECTING);
        client.close();

        assertThat(store.calls()).isZero();
    }

    @Test
    void aWriteOnAKnownCounterIsOneRequest() {
        FaultyStore store = faultyStore();
        DistributedAtomicLong counter = client(store).atomicLong("n").start();
        long before = store.calls();

        counter.increment();
        counter.add(1, "key");
        counter.compareAndSet(2, 3);
        counter.getAndSet(4);

        assertThat(store.calls() - before).isEqualTo(4);
    }

    @Test
    void callsThroughDifferentHandlesOfOneNameRideTogether() {
        FaultyStore store = faultyStore();
        Counters client = client(store);
        Gate gate = gateBefore(store, Request::isChange);
        List<Future<Long>> adds = new ArrayList<>(List.of(client.atomicLong("n").addAsync(1)));
        gate.awaitArrival();
        long before = store.calls();

        IntStream.range(0, 200).forEach(i -> adds.add(client.atomicLong("n").addAsync(1)));
        gate.open();

        assertThat(resultsOf(adds)).isEqualTo(oneTo(201));
        assertThat(store.calls() - before).isLessThan(5);
    }

    @Test
    void pastTheCapOnQueuedCallsACallerBlocksUntilThereIsRoom() {
        FaultyStore store = faultyStore();
        DistributedAtomicLong counter =
                client(store, builder -> builder.maxQueuedCalls(5)).atomicLong("n");
        Gate gate = gateBefore(store, Request::isChange);
        List<Future<Long>> adds = new CopyOnWriteArrayList<>();
        IntStream.range(0, 5).forEach(i -> adds.add(counter.addAsync(1)));
        gate.awaitArrival();

        BlockedCall sixth = new BlockedCall(() -> adds.add(counter.addAsync(1)));
        gate.open();

        assertThat(sixth.end()).isEmpty();
        assertThat(resultsOf(adds)).isEqualTo(oneTo(6));
    }

    @Test
    void aCallerBlockedByTheCapGivesUpWithinItsTimeoutAndNothingIsWritten() {
        FaultyStore store = faultyStore();
        Counters client = client(store, builder -> builder.maxQueuedCalls(1).timeout(BRIEF));
        store.always(Fault.OUTAGE);
        long start = System.nanoTime();

        List<Throwable> failures = inParallel(
                40, i -> catchThrowable(() -> resultOf(client.atomicLong("n").addAsync(1))));

        assertThat(since(start)).isLessThan(PROMPTLY);
        assertThat(failures)
                .hasOnlyElementsOfType(StoreUnavailableException.class)
                .doesNotContainNull();
        store.heal();
        client.close();
        assertThat(client().atomicLong("n").get()).isZero();
    }

    @Test
    void cancellingAFutureDoesNotWithdrawItsAdd() {
        FaultyStore store = faultyStore();
        DistributedAtomicLong counter = client(store).atomicLong("n");
        Gate gate = gateBefore(store, Request::isChange);
        Future<Long> ahead = counter.addAsync(1);
        gate.awaitArrival();

        counter.addAsync(10).cancel(true);
        gate.open();

        assertThat(resultOf(ahead)).isEqualTo(1);
        assertThat(counter.increment()).isEqualTo(12);
    }

    @Test
    void closingFinishesAcceptedWritesAndDeletesNothing() {
        FaultyStore store = faultyStore();
        Counters client = client(store);
        DistributedCountDownLatch latch = client.createCountDownLatch("n", 30);
        DistributedCountUpDownLatch upDown = client.getOrCreateCountUpDownLatch("up-down");
        upDown.countUpAll(numbered("task", 21));
        store.always(Fault.FREEZE);
        List<Future<?>> accepted = new ArrayList<>();
        for (String task : numbered("task", 20)) {
            accepted.add(client.atomicLong("n").addAsync(1));
            accepted.add(client.shardedCounter("n").addAsync(1));
            accepted.add(latch.countDownAsync(task));
            accepted.add(upDown.countDownAsync(task));
        }

        BlockedCall closing = new BlockedCall(client::close);
        store.heal();

        assertThat(closing.end()).isEmpty();
        assertThat(accepted).allSatisfy(future -> assertThat(future).succeedsWithin(Duration.ZERO));
        Counters other = client();
        assertThat(other.atomicLong("n").get()).isEqualTo(20);
        assertThat(other.shardedCounter("n").sum()).isEqualTo(20);
        assertThat(other.getCountDownLatch("n").getCount()).isEqualTo(10);
        assertThat(other.getCountUpDownLatch("up-down").getCount()).isEqualTo(1);
    }

    @Test
    void closingFailsWaitersAndLaterCallsAndMayBeRepeated() {
        FaultyStore store = faultyStore();
        Counters client = client(store);
        DistributedCountDownLatch latch = client.createCountDownLatch("n", 1);
        Future<Void> waiter = latch.awaitAsync();
        BlockedCall blocked = new BlockedCall(latch::await);
        Map<String, Runnable> calls = Operations.on(client, "n");

        client.close();
        client.close();

        assertThatIllegalStateException().isThrownBy(() -> resultOf(waiter));
        assertThat(blocked.end()).containsInstanceOf(IllegalStateException.class);
        calls.forEach((description, call) ->
                assertThat(catchThrowable(call::run)).as(description).isInstanceOf(IllegalStateException.class));
        assertThat(client.connectionState()).isEqualTo(ConnectionState.CLOSED);
        assertThat(store.openWatches()).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"OUTAGE", "FREEZE"})
    void closingEndsEveryThreadEvenWhileTheStoreIsOutOfReach(Fault fault) {
        Set<Thread> earlier = Thread.getAllStackTraces().keySet();
        FaultyStore store = faultyStore();
        Set<Thread> own = ConcurrentHashMap.newKeySet();
        store.network().observe(request -> own.add(Thread.currentThread()));
        store.always(fault);
        Counters client = impatientClient(store);
        List<Future<?>> calls = List.of(
                client.atomicLong("n").addAsync(1),
                client.getCountDownLatch("n").awaitAsync());
        eventually(() -> assertThat(store.calls()).isGreaterThan(1));
        long start = System.nanoTime();

        client.close();

        assertThat(since(start)).isLessThan(PROMPTLY);
        assertThat(calls)
                .allSatisfy(
                        call -> assertThat(call).failsWithin(PROMPTLY).withThrowableOfType(ExecutionException.class));
        own.removeAll(earlier);
        assertThat(own).isNotEmpty();
        eventually(() -> assertThat(own).noneMatch(Thread::isAlive));
    }
}
