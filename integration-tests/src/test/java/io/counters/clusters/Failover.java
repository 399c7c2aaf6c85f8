package io.counters.clusters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.Counters;
import io.counters.DistributedAtomicLong;
import io.counters.DistributedCountDownLatch;
import io.counters.OutcomeUnknownException;
import io.counters.StoreUnavailableException;
import io.counters.core.DistributedCounters;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Takes clients through a failover to a standby that was cut off beforehand, so that what it has and what it lacks are
 * known exactly. The same clients work before and after.
 */
final class Failover implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final long CALLS = 10;

    /** A primary and its standby. */
    interface Replication {
        /** Returns a URI that finds whichever node is the primary. */
        String uri();

        /** Waits until the standby has all that was written, and keeps every later write from it. */
        void cut();

        void killPrimary();

        /** Returns when the standby has taken over. */
        void promote();
    }

    private final Replication replication;
    private final Counters writer;
    private final Counters other;
    private final UnsettledAdd replicatedAdd;
    private final UnsettledAdd lostAdd;

    Failover(Replication replication) {
        this.replication = replication;
        var client = DistributedCounters.builder().uri(replication.uri()).timeout(PATIENCE);
        writer = client.build();
        other = client.build();
        replicatedAdd = new UnsettledAdd(replication.uri(), "replicated");
        lostAdd = new UnsettledAdd(replication.uri(), "lost");
    }

    /** The writes that were acknowledged since the cut are lost whole, with their keys and tasks, and no others. */
    void checkAsynchronous() {
        CompletableFuture<Void> waiter = writeAndCut();

        assertThat(increments()).isEqualTo(valuesAfter(CALLS));
        assertThat(keyedAdds("late")).isEqualTo(valuesAfter(CALLS));
        assertThat(latch().countDown("late")).isTrue();
        assertThat(writer.atomicLong("created late").increment()).isEqualTo(1);
        lostAdd.send(other);

        failOverAndCarryOn(waiter);
    }

    /** No write is acknowledged after the cut, so none is lost. The argument counts commits that wait for the standby. */
    void checkSynchronous(IntSupplier waitingCommits) {
        CompletableFuture<Void> waiter = writeAndCut();

        DistributedAtomicLong keyed = writer.withTimeout(Duration.ofSeconds(1)).atomicLong("keyed");
        Runnable failingAdd = () -> assertThatThrownBy(() -> keyed.add(1, "late-0"))
                .isInstanceOfAny(OutcomeUnknownException.class, StoreUnavailableException.class);
        Clients.await("an add to reach the primary's log", () -> {
            failingAdd.run();
            return waitingCommits.getAsInt() > 0;
        });
        // Neither a repeat nor a read may answer from the write that only the primary has.
        failingAdd.run();
        assertThat(other.atomicLong("keyed").get()).isEqualTo(CALLS);
        lostAdd.send();
        Clients.await("a second add to reach it", () -> waitingCommits.getAsInt() > 1);

        failOverAndCarryOn(waiter);
    }

    /** Returns the wait for a latch that lacks two tasks. */
    private CompletableFuture<Void> writeAndCut() {
        assertThat(increments()).isEqualTo(valuesAfter(0));
        assertThat(keyedAdds("early")).isEqualTo(valuesAfter(0));
        assertThat(writer.createCountDownLatch("job", 3).countDown("early")).isTrue();
        CompletableFuture<Void> waiter = other.getCountDownLatch("job").awaitAsync();
        writer.atomicLong("meanwhile").start();
        lostAdd.create();
        replicatedAdd.create();
        replicatedAdd.send(other);
        replication.cut();
        return waiter;
    }

    private void failOverAndCarryOn(CompletableFuture<Void> waiter) {
        replication.killPrimary();
        List<CompletableFuture<Long>> meanwhile = Stream.generate(
                        () -> writer.atomicLong("meanwhile").addAsync(1))
                .limit(CALLS)
                .toList();
        replication.promote();

        assertThat(meanwhile.stream().map(CompletableFuture::join))
                .as("calls made while there was no primary")
                .containsExactlyInAnyOrderElementsOf(valuesAfter(0));
        assertThat(other.values(List.of("plain", "keyed", "replicated", "lost", "created late")))
                .as("the values at the cut")
                .isEqualTo(Map.of("plain", CALLS, "keyed", CALLS, "replicated", 1L, "lost", 0L));
        checkLostRepliesAreSettled();
        checkCountersGoOn();
        checkKeysCountOnce();
        checkTasksCountOnce(waiter);
    }

    private void checkLostRepliesAreSettled() {
        assertThat(replicatedAdd.settle()).isEqualTo(1);
        assertThat(lostAdd.settle()).isEqualTo(1);
        assertThat(other.values(List.of("replicated", "lost"))).isEqualTo(Map.of("replicated", 1L, "lost", 1L));
    }

    private void checkCountersGoOn() {
        // As many writes as were lost, after which the record that the writer remembers might pass for the current one.
        LongStream.range(0, CALLS).forEach(i -> other.atomicLong("plain").add(100));
        assertThat(increments()).isEqualTo(valuesAfter(CALLS + 100 * CALLS));
        assertThat(writer.atomicLong("created late").get()).isZero();
        assertThat(writer.atomicLong("created late").increment()).isEqualTo(1);
    }

    private void checkKeysCountOnce() {
        assertThat(keyedAdds("early")).as("keys that survived").isEqualTo(valuesAfter(0));
        assertThat(keyedAdds("late")).as("keys that were lost").isEqualTo(valuesAfter(CALLS));
        assertThat(keyedAdds("late")).as("those again").isEqualTo(valuesAfter(CALLS));
        assertThat(other.atomicLong("keyed").get()).isEqualTo(2 * CALLS);
    }

    private void checkTasksCountOnce(CompletableFuture<Void> waiter) {
        assertThat(latch().countDown("early")).isFalse();
        assertThat(latch().countDown("late")).isTrue();
        assertThat(latch().getCount()).isEqualTo(1);
        assertThat(waiter).isNotDone();
        assertThat(latch().countDown("last")).isTrue();
        assertThat(waiter).succeedsWithin(PATIENCE);
    }

    private List<Long> increments() {
        return Stream.generate(writer.atomicLong("plain")::increment)
                .limit(CALLS)
                .toList();
    }

    private List<Long> keyedAdds(String prefix) {
        return LongStream.range(0, CALLS)
                .mapToObj(i -> writer.atomicLong("keyed").add(1, prefix + "-" + i))
                .toList();
    }

    private DistributedCountDownLatch latch() {
        return writer.getCountDownLatch("job");
    }

    private static List<Long> valuesAfter(long start) {
        return LongStream.rangeClosed(start + 1, start + CALLS).boxed().toList();
    }

    @Override
    public void close() {
        lostAdd.close();
        replicatedAdd.close();
        other.close();
        writer.close();
    }
}
