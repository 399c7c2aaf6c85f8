package io.counters.tck;

import static io.counters.tck.LatchCalls.assertSplit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.DistributedCountUpDownLatch;
import io.counters.LatchAbortedException;
import io.counters.LatchDescription;
import io.counters.LatchLevel;
import io.counters.LatchOptions;
import io.counters.OutcomeUnknownException;
import io.counters.TaskFailure;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tasks that fail, the split that they leave, and tasks that are reported together. */
abstract class LatchFailureContract extends Subject {
    LatchFailureContract(SharedStores stores) {
        super(stores);
    }

    @Test
    void theFirstReportStandsAndTheLatchOpensWithTheExactSplit() {
        DistributedCountDownLatch latch = client().createCountDownLatch("job", 4);
        DistributedCountDownLatch other = client().getCountDownLatch("job");
        Future<Void> waiter = other.awaitAsync();
        assertThat(latch.progress().lastFailure()).isEmpty();

        assertThat(latch.countDown("good")).isTrue();
        assertThat(other.fail("good", "too late")).isFalse();
        assertThat(other.fail("bad", "no disk")).isTrue();
        assertThat(latch.countDown("bad")).isFalse();
        assertThat(latch.fail("bad", "again")).isFalse();
        latch.countDown();
        assertSplit(latch, 1, 2, 1);
        assertThat(waiter).isNotDone();
        assertThat(latch.fail("worse", "no memory")).isTrue();

        assertThat(waiter).succeedsWithin(PATIENCE);
        assertSplit(other, 0, 2, 2);
        assertThat(other.failedTasks()).containsExactlyInAnyOrder("bad", "worse");
        assertThat(other.finishedTasks()).containsExactlyInAnyOrder("good", "bad", "worse");
        assertThat(other.progress().lastFailure()).map(TaskFailure::reason).contains("no memory");
    }

    @Test
    void theLongestTaskAndReasonComeBackExactly() {
        DistributedCountDownLatch latch =
                client().createCountDownLatch("job", 2, LatchOptions.defaults().withMaxFailures(0));
        String task = "1 \0\u001b[2J\u00e9".repeat(25) + "\n=&%/ ";
        String reason = " 7\0\r\n\"\\\u20ac".repeat(100);

        latch.fail(task, reason);

        TaskFailure failure =
                client().admin().describeLatch("job").lastFailure().orElseThrow();
        assertThat(failure.task()).isEqualTo(task);
        assertThat(failure.reason()).isEqualTo(reason);
        assertThat(failure.failedAt()).isEqualTo(clock.instant());
        assertThat(failure.toString()).doesNotContain("\u001b", "\n");
        assertThat(latch.failedTasks()).containsExactly(task);
        assertThatThrownBy(latch::getCount).message().doesNotContain("\u001b", "\n");
    }

    @Test
    void ofSuccessAndFailureThatRaceInOneClientOrTwoExactlyOneStands() {
        List<DistributedCountDownLatch> latches =
                List.of(client().createCountDownLatch("job", 4), client().getCountDownLatch("job"));

        List<Boolean> stood = inParallel(16, i -> {
            DistributedCountDownLatch latch = latches.get(i / 8);
            return i % 2 == 0 ? latch.fail("task" + i / 2 % 4, "raced") : latch.countDown("task" + i / 2 % 4);
        });

        assertThat(stood).filteredOn(first -> first).hasSize(4);
        List<String> failed = IntStream.range(0, 16)
                .filter(i -> i % 2 == 0 && stood.get(i))
                .mapToObj(i -> "task" + i / 2 % 4)
                .toList();
        assertThat(latches.get(0).failedTasks()).containsExactlyInAnyOrderElementsOf(failed);
        assertSplit(latches.get(1), 0, 4 - failed.size(), failed.size());
    }

    @ParameterizedTest
    @EnumSource(names = {"LOSE_REQUEST", "LOSE_REPLY", "DUPLICATE"})
    void aFailureCountsOnceAgainstTheLimitWhateverHappensToItsWrite(Fault fault) {
        FaultyStore store = faultyStore();
        DistributedCountDownLatch latch = client(store)
                .createCountDownLatch("job", 3, LatchOptions.defaults().withMaxFailures(1));
        store.onNextWrite(fault);

        assertThat(latch.fail("task", "no disk")).isTrue();

        assertThat(latch.getCount()).isEqualTo(2);
        assertSplit(latch, 2, 0, 1);
    }

    @Test
    void theFailurePastTheLimitAbortsTheLatchAlthoughItIsTheLastTask() {
        Counters counters = client();
        LatchOptions limited = LatchOptions.defaults().withMaxFailures(1);
        DistributedCountUpDownLatch upDown = counters.getOrCreateCountUpDownLatch("up-down", 0, limited);
        upDown.countUpAll(List.of("first", "second"));
        counters.createCountDownLatch("down", 2, limited);

        for (String name : List.of("down", "up-down")) {
            DistributedCountDownLatch latch = client().getCountDownLatch(name);
            Future<Void> waiter = counters.getCountDownLatch(name).awaitAsync();
            assertThat(latch.fail("first", "no disk")).isTrue();
            assertThat(latch.fail("second", "no memory")).isTrue();

            assertThatThrownBy(() -> resultOf(waiter))
                    .isInstanceOf(LatchAbortedException.class)
                    .hasMessageContainingAll("second", "no memory");
            assertThatThrownBy(() -> latch.runOnceIfOpen(LatchCalls::mustNotRun))
                    .isInstanceOf(LatchAbortedException.class);
            assertSplit(latch, 0, 0, 2);
            assertThat(latch.failedTasks()).containsExactlyInAnyOrder("first", "second");
            assertThat(counters.admin().describeLatch(name).maxFailures()).hasValue(1);
        }
    }

    @Test
    void aFailureAfterTheLatchHasOpenedNeitherAbortsItNorChangesItsSplit() throws InterruptedException {
        DistributedCountDownLatch latch =
                client().createCountDownLatch("job", 1, LatchOptions.defaults().withMaxFailures(0));
        latch.countDown("expected");

        assertThat(latch.fail("surplus", "no disk")).isTrue();

        assertThat(latch.await(Duration.ZERO)).isTrue();
        assertSplit(latch, 0, 1, 0);
    }

    @Test
    void anUpDownLatchsTotalGrowsWithItsWork() {
        Counters counters = client();
        DistributedCountUpDownLatch latch = counters.getOrCreateCountUpDownLatch("crawl");
        latch.countUpAll(List.of("a", "b", "c"));
        assertThat(latch.countDownAll(List.of("b", "a"))).containsExactly("b", "a");
        latch.countUp("d");
        latch.fail("c", "not found");

        assertSplit(latch, 1, 2, 1);
        assertThat(latch.pendingTasks()).containsExactly("d");
        LatchDescription description = counters.admin().describeLatch("crawl");
        assertThat(description.failed()).isOne();
        assertThat(description.succeeded()).isEmpty();
    }

    @Test
    void aTaskThatFailedAtAnySiteIsFailedOnce() {
        LatchOptions options = LatchOptions.defaults().withLevel(LatchLevel.XDC).withSites("east", "west");
        DistributedCountDownLatch east = clientAt("east").createCountDownLatch("job", 4, options);
        FaultyStore store = faultyStore();
        DistributedCountDownLatch west =
                client(store, builder -> builder.site("west")).getCountDownLatch("job");

        store.network().before(Request::isChange, () -> east.fail("crossed", "at east"));
        west.countDown("crossed");
        assertSplit(west, 3, 0, 1);
        store.network().before(Request::isChange, () -> east.fail("twice", "at east"));
        west.fail("twice", "at west");
        assertThat(east.countDownAll(List.of("good", "twice", "fine"))).containsExactly("good", "fine");
        assertThat(west.fail("good", "too late")).isFalse();

        assertSplit(east, 0, 2, 2);
        assertThat(west.failedTasks()).containsExactlyInAnyOrder("crossed", "twice");
    }

    @Test
    void countDownAllTakesMoreThanOneRequestHoldsAndARepeatAfterAFaultFinishesIt() {
        List<String> tasks = numbered("task", 120);
        FaultyStore store = faultyStore();
        DistributedCountDownLatch latch = client(store).createCountDownLatch("job", 121);
        AtomicInteger changes = new AtomicInteger();
        store.network().once(request -> request.isChange() && changes.incrementAndGet() == 2, Fault.REJECT);

        assertThatThrownBy(() -> latch.countDownAll(tasks)).isInstanceOf(OutcomeUnknownException.class);
        store.onNextWrite(Fault.LOSE_REPLY);

        assertThat(latch.countDownAll(tasks)).containsExactlyElementsOf(tasks.subList(50, 120));
        assertThat(latch.countDownAll(List.of("task0", "task0"))).isEmpty();
        assertSplit(latch, 1, 120, 0);
    }
}
