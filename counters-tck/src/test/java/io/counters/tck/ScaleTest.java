package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Sizes that would take too long on a real store. */
class ScaleTest extends OnMemory {
    @Test
    void tenThousandWaitersOnAThousandLatchesShareFewThreadsAndBatchedPolls() {
        Counters worker = client();
        List<DistributedCountDownLatch> latches = numbered("job", 1_000).stream()
                .map(name -> worker.createCountDownLatch(name, 1))
                .toList();
        Set<Thread> earlier = Thread.getAllStackTraces().keySet();
        FaultyStore store = faultyStore();
        Counters client = client(store);
        List<DistributedCountDownLatch> handles =
                numbered("job", 1_000).stream().map(client::getCountDownLatch).toList();
        // A handle's first call finds its latch, and those requests are not polls.
        handles.forEach(DistributedCountDownLatch::getCount);
        List<CompletableFuture<Void>> waiters = IntStream.range(0, 10_000)
                .mapToObj(i -> handles.get(i % 1_000).awaitAsync())
                .toList();
        Gate betweenPolls = gateBefore(store, Request::isRead);
        betweenPolls.awaitArrival();
        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> !earlier.contains(thread))
                .hasSizeLessThan(80);
        assertThat(waiters).noneMatch(CompletableFuture::isDone);
        store.always(Fault.FREEZE);
        latches.forEach(DistributedCountDownLatch::countDown);
        long before = store.calls();

        store.heal();
        betweenPolls.open();

        assertThat(resultsOf(waiters)).hasSize(10_000);
        assertThat(store.calls() - before)
                .as("requests to see 1,000 latches open")
                .isLessThan(50);
    }

    @Test
    void aClientForgetsNamesThatHaveLongBeenIdle() {
        FaultyStore store = faultyStore();
        Counters client = client(store);
        List<String> names = numbered("n", 120_000);
        for (int from = 0; from < names.size(); from += 5_000) {
            resultsOf(names.subList(from, from + 5_000).stream()
                    .map(name -> client.atomicLong(name).addAsync(1))
                    .toList());
        }
        List<String> sample =
                IntStream.range(0, 1_000).mapToObj(i -> names.get(i * 120)).toList();
        long before = store.calls();

        assertThat(sample.stream().map(name -> client.atomicLong(name).increment()))
                .containsOnly(2L);

        assertThat(store.calls() - before)
                .as("a forgotten name costs a read besides its write")
                .isGreaterThan(1_400);
    }

    @Test
    void aDeletionOfAThousandShardsThatIsAbandonedHalfWayIsFinishedByAnotherClient() {
        client().shardedCounter("n").resize(1_000);
        for (int i = 0; i < 300; i++) {
            try (Counters writer = client()) {
                writer.shardedCounter("n").increment();
            }
        }
        int records = storedCells().size();
        FaultyStore store = faultyStore();
        AtomicInteger removals = new AtomicInteger();
        store.network()
                .whenever(request -> request.isRemove() && removals.incrementAndGet() > records / 2, Fault.OUTAGE);
        try (Counters doomed = client(store)) {
            Future<Void> deletion = doomed.admin().deleteShardedCounter("n");
            eventually(() -> assertThat(removals).hasValueGreaterThan(records / 2));
            assertThat(deletion).isNotDone();
        }
        assertThat(storedCells()).hasSizeBetween(100, records - 100);

        assertThat(client().shardedCounter("n").sum()).isZero();

        eventually(() -> assertThat(storedCells()).isEmpty());
    }
}
