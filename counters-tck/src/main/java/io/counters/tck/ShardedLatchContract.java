package io.counters.tck;

import static io.counters.tck.LatchCalls.assertSplit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.CounterKind;
import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.LatchAbortedException;
import io.counters.LatchNotFoundException;
import io.counters.LatchOptions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Sharded latches, which answer as any other does. */
abstract class ShardedLatchContract extends Subject {
    private static final LatchOptions SHARDED = LatchOptions.defaults().withShards(3);
    private static final LatchOptions EXPIRING = SHARDED.withExpireAfterWrite(HOUR);

    ShardedLatchContract(SharedStores stores) {
        super(stores);
    }

    @Test
    void workersThatKnowNothingOfShardsCountEachTaskOnce() {
        List<String> tasks = numbered("task", 12);
        Counters counters = client();
        DistributedCountDownLatch latch = counters.createCountDownLatch("job", 14, SHARDED);
        Future<Void> waiter = latch.awaitAsync();

        List<List<String>> counted = inParallel(2, i -> {
            DistributedCountDownLatch worker = client().getOrCreateCountDownLatch("job", 14);
            return i == 0
                    ? List.copyOf(worker.countDownAll(tasks))
                    : tasks.stream().filter(worker::countDown).toList();
        });
        assertThat(latch.fail("task3", "too late")).isFalse();
        assertThat(latch.fail("bad", "no disk")).isTrue();

        assertThat(counted.stream().flatMap(List::stream)).containsExactlyInAnyOrderElementsOf(tasks);
        assertSplit(latch, 1, 12, 1);
        assertThat(waiter).isNotDone();
        latch.countDown();
        assertThat(waiter).succeedsWithin(PATIENCE);
        assertSplit(latch, 0, 13, 1);
        assertThat(latch.isFinished("bad")).isTrue();
        assertThat(latch.isFinished("other")).isFalse();
        assertThat(latch.finishedTasks()).hasSize(13).containsAll(tasks);
        assertThat(latch.failedTasks()).containsExactly("bad");
        assertThat(counters.admin().describeLatch("job").shards()).isEqualTo(3);
        assertThat(storedCells()).hasSize(4);
    }

    @ParameterizedTest
    @EnumSource(names = {"LOSE_REPLY", "DUPLICATE"})
    void aShardsFirstCountAppliesOnceWhateverHappensToItsWrites(Fault fault) {
        FaultyStore store = faultyStore();
        DistributedCountDownLatch latch = client(store).createCountDownLatch("job", 2, SHARDED);
        store.network().once(Request::isCreate, fault);
        store.network().once(Request::isChange, fault);

        latch.countDown();

        assertThat(latch.getCount()).isOne();
    }

    @Test
    void anAbortReachesShardsThatAreInUseAndThoseThatAreNot() {
        DistributedCountDownLatch worker = client().createCountDownLatch("job", 5, SHARDED);
        worker.countDown("task");
        Future<Void> waiter = worker.awaitAsync();

        client().getCountDownLatch("job").abort("cancelled");

        assertThatThrownBy(() -> resultOf(waiter)).isInstanceOf(LatchAbortedException.class);
        LatchCalls.assertAllAborted(worker, "cancelled");
        assertThatThrownBy(() -> worker.countDownAll(numbered("late", 12))).isInstanceOf(LatchAbortedException.class);
        assertSplit(worker, 4, 1, 0);
    }

    @Test
    void aHandleOnADeletedLatchCountsNothingOnTheNextOfItsName() {
        DistributedCountDownLatch old = client().createCountDownLatch("job", 2, SHARDED);
        old.countDown("task");
        Counters counters = client();

        counters.admin().deleteLatch("job");
        assertThat(storedCells()).isEmpty();
        DistributedCountDownLatch next = counters.createCountDownLatch("job", 1, SHARDED);

        LatchCalls.assertAllNotFound(old);
        assertThat(next.getCount()).isOne();
        assertThat(storedCells()).hasSize(1);
    }

    @Test
    void aCountOnAnyShardPutsExpiryOffAndALateWorkerDoesNotReviveTheLatch() {
        Counters counters = client();
        DistributedCountDownLatch latch = counters.createCountDownLatch("job", 9, EXPIRING);
        for (String task : List.of("task", "task1", "task2", "task3")) {
            clock.advance(HOUR.minusMillis(1));
            assertThat(latch.countDown(task)).isTrue();
        }
        clock.advance(HOUR.minusMillis(1));
        assertThat(counters.admin().sweep()).isZero();
        assertThat(counters.admin().list(CounterKind.LATCH, "")).containsExactly("job");
        assertThat(latch.countDown("task")).isFalse();

        clock.advance(Duration.ofMillis(1));

        assertThatThrownBy(() -> latch.countDown("task3")).isInstanceOf(LatchNotFoundException.class);
        assertThat(storedCells()).isEmpty();
    }

    @Test
    void aSweepTakesAnExpiredLatchWithItsShards() {
        Counters counters = client();
        counters.createCountDownLatch("old", 9, EXPIRING).countDownAll(numbered("task", 6));
        counters.createCountDownLatch("live", 9, SHARDED).countDown("task");
        clock.advance(HOUR);

        assertThat(counters.admin().sweep()).isPositive();

        assertThat(storedCells()).hasSize(2).allMatch(cell -> cell.key().endsWith("/live"));
        assertThat(counters.getCountDownLatch("live").getCount()).isEqualTo(8);
    }
}
