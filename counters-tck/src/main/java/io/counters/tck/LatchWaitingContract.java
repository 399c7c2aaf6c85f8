package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.DistributedCountUpDownLatch;
import io.counters.StoreUnavailableException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Waits that end on time, ride out faults, share their watch or poll, and leave nothing running. */
abstract class LatchWaitingContract extends Subject {
    LatchWaitingContract(SharedStores stores) {
        super(stores);
    }

    @Test
    void aWaitOfNoTimeOnAnOpenLatchSucceeds() throws InterruptedException {
        DistributedCountDownLatch latch = client().createCountDownLatch("job", 1);
        assertThat(latch.await(0, TimeUnit.SECONDS)).isFalse();

        client().getCountDownLatch("job").countDown();

        assertThat(latch.await(0, TimeUnit.SECONDS)).isTrue();
        assertThat(latch.await(-1, TimeUnit.SECONDS)).isTrue();
        assertThat(latch.await(Long.MAX_VALUE, TimeUnit.DAYS)).isTrue();
    }

    @Test
    void aZeroReachedAfterTheLastPollStillEndsATimedWaitInSuccess() {
        DistributedCountDownLatch worker = client().createCountDownLatch("job", 1);
        worker.countDown();
        FaultyStore store = faultyStore();
        store.hideWatches();
        Counters client = client(store, builder -> builder.pollInterval(Duration.ofSeconds(30)));

        // The last look is short, and a busy machine can overrun it; without one, no round succeeds.
        AtomicInteger round = new AtomicInteger();
        eventually(() -> {
            String name = "job" + round.incrementAndGet();
            DistributedCountDownLatch latch = client.createCountDownLatch(name, 1);
            DistributedCountDownLatch theirs = client().getCountDownLatch(name);
            long start = System.nanoTime();
            store.network().after(Request::isRead, () -> {
                theirs.countDown();
                eventually(() -> assertThat(since(start)).isGreaterThan(Duration.ofMillis(100)));
            });

            assertThat(latch.await(100, TimeUnit.MILLISECONDS)).isTrue();
        });
    }

    @Test
    void aTimedWaitEndsOnTimeThoughTheStoreFreezes() throws InterruptedException {
        FaultyStore store = faultyStore();
        DistributedCountDownLatch latch = client(store).createCountDownLatch("job", 1);
        store.network().after(Request::isRead, () -> store.always(Fault.FREEZE));
        long start = System.nanoTime();

        assertThat(latch.await(300, TimeUnit.MILLISECONDS)).isFalse();

        assertThat(since(start)).isBetween(Duration.ofMillis(300), Duration.ofSeconds(6));
    }

    @Test
    void aWaiterAnswersAnInterruptThoughTheStoreIsFrozenAndOtherWaitersCarryOn() {
        FaultyStore store = faultyStore();
        Counters client = client(store);
        DistributedCountDownLatch latch = client.createCountDownLatch("job", 1);
        DistributedCountUpDownLatch upDown = client.getOrCreateCountUpDownLatch("up-down", 1);
        Future<Void> companion = latch.awaitAsync();
        store.always(Fault.FREEZE);

        List<ThrowingRunnable> waits =
                List.of(latch::await, () -> latch.await(HOUR), () -> latch.await(Duration.ZERO), upDown::await);
        waits.forEach(wait -> assertThat(new BlockedCall(wait).interrupt()).isInstanceOf(InterruptedException.class));

        store.heal();
        client().getCountDownLatch("job").countDown();
        assertThat(companion).succeedsWithin(PATIENCE);
    }

    @ParameterizedTest(name = "with watches: {0}")
    @ValueSource(booleans = {true, false})
    void aWaitRidesOutAnOutageLongerThanTheTimeout(boolean watches) {
        client().createCountDownLatch("job", 1);
        FaultyStore store = faultyStore();
        if (!watches) {
            store.hideWatches();
        }
        store.always(Fault.OUTAGE);
        DistributedCountDownLatch latch = impatientClient(store).getCountDownLatch("job");
        Future<Void> waiter = latch.awaitAsync();
        client().getCountDownLatch("job").countDown();

        assertThatThrownBy(latch::getCount).isInstanceOf(StoreUnavailableException.class);
        assertThatThrownBy(latch::getCount).isInstanceOf(StoreUnavailableException.class);
        assertThat(waiter).isNotDone();
        store.heal();

        assertThat(waiter).succeedsWithin(PATIENCE);
    }

    @Test
    void failedReadsDoNotEndPolling() {
        FaultyStore store = faultyStore();
        store.hideWatches();
        Future<Void> waiter = client(store).createCountDownLatch("job", 1).awaitAsync();
        Stream.of(Fault.LOSE_REPLY, Fault.OUTAGE, Fault.LOSE_REQUEST).forEach(store::onNextRead);
        Gate afterFaults = gateBefore(store, Request::isRead);
        afterFaults.awaitArrival();

        client().getCountDownLatch("job").countDown();
        afterFaults.open();

        assertThat(waiter).succeedsWithin(PATIENCE);
    }

    @Test
    void aPollBacksAWatchThatHasGoneQuiet() {
        FaultyStore store = faultyStore();
        store.silenceWatches();
        DistributedCountDownLatch latch = client(store).createCountDownLatch("job", 1);
        DistributedCountDownLatch worker = client().getCountDownLatch("job");
        store.network().after(Request::isRead, worker::countDown);

        assertThat(latch.awaitAsync()).succeedsWithin(PATIENCE);
    }

    @ParameterizedTest(name = "with watches: {0}")
    @ValueSource(booleans = {true, false})
    void waitersOfOneClientShareOneWatchOrPollWhichEndsWithThem(boolean watches) {
        FaultyStore store = faultyStore();
        if (!watches) {
            store.hideWatches();
        }
        Counters client = client(store);
        client.createCountDownLatch("job", 1);
        Gate firstRead = gateBefore(store, Request::isRead);
        List<Future<Void>> waiters = Stream.<Future<Void>>generate(
                        () -> client.getCountDownLatch("job").awaitAsync())
                .limit(1_000)
                .toList();
        firstRead.awaitArrival();
        assertThat(store.openWatches()).isLessThanOrEqualTo(1);
        client().getCountDownLatch("job").countDown();
        // Waiters share the read that follows their arrival, so a store that outran them would be read for each.
        store.network().observe(request -> LockSupport.parkNanos(20_000_000));

        firstRead.open();

        assertThat(resultsOf(waiters)).hasSize(1_000);
        assertThat(store.calls()).isLessThan(100);
        assertFallsIdle(store);
    }

    @ParameterizedTest(name = "with watches: {0}")
    @ValueSource(booleans = {true, false})
    void nothingOutlivesWaitersThatGiveUp(boolean watches) throws InterruptedException {
        FaultyStore store = faultyStore();
        if (!watches) {
            store.hideWatches();
        }
        DistributedCountDownLatch latch = client(store).createCountDownLatch("job", 1);
        CompletableFuture<Void> cancelled = latch.awaitAsync();
        CompletableFuture<Void> completed = latch.awaitAsync();
        BlockedCall blocked = new BlockedCall(latch::await);

        assertThat(latch.await(20, TimeUnit.MILLISECONDS)).isFalse();
        cancelled.cancel(false);
        completed.completeExceptionally(new TimeoutException());
        assertThat(blocked.interrupt()).isInstanceOf(InterruptedException.class);

        assertFallsIdle(store);
    }

    private static void assertFallsIdle(FaultyStore store) {
        AtomicLong calls = new AtomicLong(-1);
        Awaitility.await("an end to polls and watches")
                .dontCatchUncaughtExceptions()
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(20))
                .during(Duration.ofMillis(200))
                .until(() -> calls.getAndSet(store.calls()) == store.calls() && store.openWatches() == 0);
    }

    @Test
    void aWaiterThatComesBeforeTheLatchWaitsForItThroughAnOutage() throws InterruptedException {
        FaultyStore store = faultyStore();
        DistributedCountDownLatch early = client(store).getCountDownLatch("job");
        assertThat(early.awaitCreation(Duration.ZERO)).isFalse();
        store.always(Fault.OUTAGE);
        assertThat(early.awaitCreation(Duration.ofMillis(20))).isFalse();
        BlockedCall waiter = new BlockedCall(() -> assertThat(early.awaitCreation(PATIENCE) && early.await(PATIENCE))
                .isTrue());

        store.heal();
        client().createCountDownLatch("job", 1).countDown();

        assertThat(waiter.end()).isEmpty();
    }

    @Test
    void aWaitForCreationEndsOnAnInterruptAndOnClosing() {
        Counters client = client();
        DistributedCountDownLatch never = client.getCountDownLatch("never");
        BlockedCall interrupted = new BlockedCall(() -> never.awaitCreation(ChronoUnit.FOREVER.getDuration()));
        BlockedCall closed = new BlockedCall(() -> never.awaitCreation(PATIENCE));

        assertThat(interrupted.interrupt()).isInstanceOf(InterruptedException.class);
        client.close();
        assertThat(closed.end()).containsInstanceOf(IllegalStateException.class);
    }
}
