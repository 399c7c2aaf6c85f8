package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.entry;

import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.LatchAlreadyExistsException;
import io.counters.LatchNotFoundException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Creating and counting a count-down latch at one site. */
abstract class LatchContract extends Subject {
    LatchContract(SharedStores stores) {
        super(stores);
    }

    @Test
    void aTaskCountsOnceWhicheverClientReportsIt() throws InterruptedException {
        DistributedCountDownLatch latch = client().createCountDownLatch("job", 3);
        Future<Void> waiter = latch.awaitAsync();

        assertThat(client().getCountDownLatch("job").countDown("A")).isTrue();
        assertThat(client().getCountDownLatch("job").countDown("A")).isFalse();
        assertThat(client().getCountDownLatch("job").countDown("B")).isTrue();
        assertThat(latch.getCount()).isEqualTo(1);
        assertThat(latch.await(20, TimeUnit.MILLISECONDS)).isFalse();
        assertThat(waiter).isNotDone();
        assertThat(Stream.of("A", "B", "C").filter(latch::isFinished)).containsExactly("A", "B");

        assertThat(client().getCountDownLatch("job").countDown("C")).isTrue();
        assertThat(waiter).succeedsWithin(PATIENCE);
        assertThat(latch.finishedTasks()).containsExactlyInAnyOrder("A", "B", "C");
    }

    @Test
    void theCountStopsAtZero() {
        client().createCountDownLatch("job", 10);
        List<Counters> clients = clients(3);

        inParallel(9, 3, i -> {
            DistributedCountDownLatch latch = clients.get(i % 3).getCountDownLatch("job");
            latch.countDown();
            return latch;
        });

        DistributedCountDownLatch latch = client().getCountDownLatch("job");
        assertThat(latch.countDown("late")).isTrue();
        assertThat(latch.countDown("late")).isFalse();
        assertThat(latch.getCount()).isZero();
        assertThat(client().admin().describeLatch("job").countPerSite()).containsExactly(entry("default", 0L));
    }

    @Test
    void anonymousCountsSurviveLostRepliesExactly() {
        FaultyStore store = faultyStore();
        DistributedCountDownLatch latch = client(store).createCountDownLatch("job", 20);
        store.oneIn(3, Fault.LOSE_REPLY, 1);

        IntStream.range(0, 19).forEach(i -> latch.countDown());

        assertThat(latch.getCount()).isEqualTo(1);
    }

    @Test
    void creatingALatchTwiceFailsAndLeavesItsCountAlone() {
        Counters client = client();
        client.createCountDownLatch("job", 3).countDown();

        assertThatThrownBy(() -> client.createCountDownLatch("job", 3)).isInstanceOf(LatchAlreadyExistsException.class);
        assertThat(client.getCountDownLatch("job").getCount()).isEqualTo(2);
    }

    @Test
    void oneOfSeveralRacingCreatorsSucceedsThoughAllLoseTheirReplies() {
        List<Optional<Throwable>> failures = inParallel(4, i -> {
            FaultyStore store = faultyStore();
            store.onNextWrite(Fault.LOSE_REPLY);
            return Optional.ofNullable(catchThrowable(() -> client(store).createCountDownLatch("job", 3)));
        });

        assertThat(failures.stream().flatMap(Optional::stream))
                .hasSize(3)
                .hasOnlyElementsOfType(LatchAlreadyExistsException.class);
        assertThat(client().getCountDownLatch("job").getCount()).isEqualTo(3);
    }

    @Test
    void aRestartedCoordinatorCarriesOnOnlyWithTheSameCountAndType() {
        client().getOrCreateCountDownLatch("job", 3).countDown("A");
        Counters restarted = client();

        assertThat(restarted.getOrCreateCountDownLatch("job", 3).getCount()).isEqualTo(2);
        assertThatThrownBy(() -> restarted.getOrCreateCountDownLatch("job", 2))
                .isInstanceOf(LatchAlreadyExistsException.class);
        assertThatThrownBy(() -> restarted.getOrCreateCountUpDownLatch("job", 3))
                .isInstanceOf(LatchAlreadyExistsException.class);
        assertThatThrownBy(restarted.getCountUpDownLatch("job")::countUp).isInstanceOf(LatchNotFoundException.class);
    }

    @Test
    void aWorkerThatStartsTooEarlyGetsAnErrorAndCanRetryOnTheSameHandle() {
        DistributedCountDownLatch early = client().getCountDownLatch("job");

        LatchCalls.assertAllNotFound(early);
        assertThat(storedCells()).isEmpty();

        client().createCountDownLatch("job", 2);
        assertThat(early.countDown("A")).isTrue();
        assertThat(early.getCount()).isEqualTo(1);
    }

    @Test
    void aLatchOfZeroIsOpenAndANegativeCountIsRefused() throws InterruptedException {
        Counters client = client();

        assertThat(client.createCountDownLatch("empty", 0).await(Duration.ZERO)).isTrue();
        assertThatIllegalArgumentException().isThrownBy(() -> client.createCountDownLatch("job", -1));
    }

    @Test
    void theSameNameAtAnotherSiteOrInAnotherNamespaceIsAnotherLatch() {
        DistributedCountDownLatch east = clientAt("us-east-1a-primary").createCountDownLatch("job", 1);
        Counters west = clientAt("us-east-1a-primary-2");
        Counters elsewhere = client(
                faultyStore(), builder -> builder.site("us-east-1a-primary").namespace(namespace + "2"));

        for (Counters stranger : List.of(west, elsewhere)) {
            LatchCalls.assertAllNotFound(stranger.getCountDownLatch("job"));
            assertThat(stranger.createCountDownLatch("job", 1).countDown("A")).isTrue();
        }

        assertThat(east.getCount()).isEqualTo(1);
        assertThat(east.isFinished("A")).isFalse();
    }

    @Test
    @Tag("large")
    @Timeout(value = 60, unit = TimeUnit.MINUTES)
    void aLatchOfManyTasksEachReportedTwiceOpensAtExactlyTheLast() {
        int count = Boolean.getBoolean("counters.tck.large") ? 100_000 : 3_000;
        List<String> tasks = numbered("task-", count - 1);
        DistributedCountDownLatch latch = client().createCountDownLatch("job", count);
        Future<Void> waiter = latch.awaitAsync();
        List<DistributedCountDownLatch> workers = clients(2).stream()
                .map(client -> client.getCountDownLatch("job"))
                .toList();

        for (int from = 0; from < tasks.size(); from += 1_000) {
            List<String> some = tasks.subList(from, Math.min(tasks.size(), from + 1_000));
            List<CompletableFuture<Boolean>> reports = workers.stream()
                    .flatMap(worker -> some.stream().map(worker::countDownAsync))
                    .toList();
            assertThat(Collections.frequency(resultsOf(reports), true)).isEqualTo(some.size());
        }
        assertThat(latch.countDown(tasks.get(0))).isFalse();
        assertThat(latch.getCount()).isEqualTo(1);
        assertThat(waiter).isNotDone();

        assertThat(workers.get(0).countDown("last")).isTrue();
        assertThat(workers.get(1).countDown("last")).isFalse();
        assertThat(waiter).succeedsWithin(PATIENCE);
        assertThat(latch.finishedTasks().count()).isEqualTo(count);
    }
}
