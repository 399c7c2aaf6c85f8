package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.DistributedCountUpDownLatch;
import io.counters.LatchDescription;
import io.counters.LatchNotFoundException;
import io.counters.LatchOptions;
import io.counters.StepState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A latch's final step: who runs it, and who takes over. */
abstract class FinalStepContract extends Subject {
    private final AtomicInteger runs = new AtomicInteger();

    FinalStepContract(SharedStores stores) {
        super(stores);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void ofWorkersThatFinishTogetherOneRunsTheStep(int shards) throws InterruptedException {
        Counters counters = client();
        DistributedCountDownLatch latch =
                counters.createCountDownLatch("job", 3, LatchOptions.defaults().withShards(shards));
        assertThat(latch.runOnceIfOpen(LatchCalls::mustNotRun)).isFalse();

        List<Future<Boolean>> workers = IntStream.range(0, 3)
                .mapToObj(i -> inBackground(() -> {
                    DistributedCountDownLatch own = client().getCountDownLatch("job");
                    own.countDown("task" + i);
                    return own.runOnceIfOpen(runs::incrementAndGet);
                }))
                .toList();

        assertThat(resultsOf(workers)).containsOnlyOnce(true);
        assertThat(runs).hasValue(1);
        assertThat(latch.runOnceIfOpen(LatchCalls::mustNotRun)).isFalse();
        assertThat(counters.admin().describeLatch("job").stepState()).isEqualTo(StepState.COMPLETED);
    }

    @Test
    void othersWaitForTheRunnerOrTimeOutOrAreInterrupted() {
        Counters counters = client();
        DistributedCountDownLatch latch = counters.createCountDownLatch("job", 0);
        DistributedCountDownLatch other = client().getCountDownLatch("job");
        Gate step = gate();
        Future<Boolean> runner = inBackground(() -> latch.runOnceIfOpen(step));
        step.awaitArrival();
        Future<Boolean> waiter = inBackground(() -> other.runOnceIfOpen(LatchCalls::mustNotRun));

        assertThatThrownBy(() -> other.runOnceIfOpen(LatchCalls::mustNotRun, Duration.ofMillis(20)))
                .isInstanceOf(TimeoutException.class);
        assertThat(new BlockedCall(() -> other.runOnceIfOpen(LatchCalls::mustNotRun)).interrupt())
                .isInstanceOf(InterruptedException.class);
        assertThat(counters.admin().describeLatch("job").stepState()).isEqualTo(StepState.RUNNING);
        assertThat(waiter).isNotDone();
        step.open();

        assertThat(resultOf(runner)).isTrue();
        assertThat(resultOf(waiter)).isFalse();
    }

    @Test
    void whatTheStepThrowsReachesItsCallerAndFreesItAtOnce() throws Exception {
        Counters counters = client();
        DistributedCountDownLatch latch =
                counters.createCountDownLatch("job", 1, LatchOptions.defaults().withStepLease(HOUR));
        clock.advance(Duration.ofSeconds(5));
        latch.countDown();
        Instant opened = clock.instant();
        clock.advance(Duration.ofSeconds(5));
        Error thrown = new LinkageError("no such class");

        assertThatThrownBy(() -> latch.runOnceIfOpen(() -> {
                    throw thrown;
                }))
                .isSameAs(thrown);

        assertThat(counters.admin().describeLatch("job").stepState()).isEqualTo(StepState.FAILED);
        assertThat(client().getCountDownLatch("job").runOnceIfOpen(runs::incrementAndGet, Duration.ZERO))
                .isTrue();
        LatchDescription description = counters.admin().describeLatch("job");
        assertThat(description.stepRuns()).isEqualTo(2);
        assertThat(description.stepLease()).isEqualTo(HOUR);
        assertThat(description.lastReportAt()).isEqualTo(opened);
    }

    @ParameterizedTest
    @EnumSource(names = {"LOSE_REQUEST", "LOSE_REPLY", "DUPLICATE"})
    void theStepRunsOnceWhateverHappensToItsClaimAndItsCompletion(Fault fault) throws InterruptedException {
        FaultyStore store = faultyStore();
        DistributedCountDownLatch latch = client(store).createCountDownLatch("job", 0);
        store.onNextWrite(fault);

        assertThat(latch.runOnceIfOpen(() -> {
                    runs.incrementAndGet();
                    store.onNextWrite(fault);
                }))
                .isTrue();

        LatchDescription description = client().admin().describeLatch("job");
        assertThat(description.stepState()).isEqualTo(StepState.COMPLETED);
        assertThat(description.stepRuns()).isOne();
        assertThat(runs).hasValue(1);
    }

    @Test
    void aRunnerThatIsCutOffIsInterruptedAndAnotherTakesOver() throws InterruptedException {
        FaultyStore store = faultyStore();
        DistributedCountDownLatch latch = client(store)
                .createCountDownLatch("job", 0, LatchOptions.defaults().withStepLease(Duration.ofSeconds(1)));
        Gate cutOff = gate();
        Gate interrupted = gate();
        cutOff.open();
        AtomicBoolean leaked = new AtomicBoolean();
        Future<Boolean> first = inBackground(() -> {
            boolean completed = latch.runOnceIfOpen(() -> {
                store.network().loseReplyAfter(Request::isChange, () -> store.always(Fault.OUTAGE));
                cutOff.run();
                try {
                    new CountDownLatch(1).await();
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    interrupted.run();
                }
            });
            leaked.set(Thread.currentThread().isInterrupted());
            return completed;
        });
        cutOff.awaitArrival();

        assertThat(client().getCountDownLatch("job").runOnceIfOpen(interrupted::awaitArrival))
                .isTrue();

        store.heal();
        interrupted.open();
        assertThat(resultOf(first)).isFalse();
        assertThat(leaked).isFalse();
    }

    @Test
    void anUpDownLatchIsOpenOnceItsWorkIsDoneAndHasOneStep() throws InterruptedException {
        DistributedCountUpDownLatch latch = client().getOrCreateCountUpDownLatch("crawl");
        assertThat(latch.runOnceIfOpen(LatchCalls::mustNotRun)).isFalse();
        latch.countUp("a");
        latch.countDown("a");
        latch.countUp("b");
        assertThat(latch.runOnceIfOpen(LatchCalls::mustNotRun)).isFalse();

        latch.fail("b", "not found");
        assertThat(latch.runOnceIfOpen(runs::incrementAndGet)).isTrue();

        latch.countUp("c");
        latch.countDown("c");
        assertThat(latch.runOnceIfOpen(LatchCalls::mustNotRun)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void theStepMayDeleteItsLatch(int shards) throws InterruptedException {
        Counters counters = client();
        DistributedCountDownLatch latch =
                counters.createCountDownLatch("job", 1, LatchOptions.defaults().withShards(shards));
        latch.countDown("task");

        assertThat(latch.runOnceIfOpen(() -> counters.admin().deleteLatch("job")))
                .isTrue();

        assertThatThrownBy(() -> latch.runOnceIfOpen(LatchCalls::mustNotRun))
                .isInstanceOf(LatchNotFoundException.class);
        assertThat(storedCells()).isEmpty();
    }

    @Test
    void aCopyKeepsTheLimitTheFailuresAndTheCompletedStep() throws InterruptedException {
        Counters source = client();
        DistributedCountDownLatch latch =
                source.createCountDownLatch("job", 1, LatchOptions.defaults().withMaxFailures(3));
        latch.fail("task", "no disk");
        latch.runOnceIfOpen(runs::incrementAndGet);
        Counters target = client(FaultyStore.inMemory());

        assertThat(source.admin().copyTo(target).mismatches()).isEmpty();

        assertThat(target.admin().describeLatch("job")).isEqualTo(source.admin().describeLatch("job"));
        assertThat(target.getCountDownLatch("job").runOnceIfOpen(LatchCalls::mustNotRun))
                .isFalse();
        assertThat(target.getCountDownLatch("job").failedTasks()).containsExactly("task");
    }
}
