package io.counters.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.LatchOptions;
import io.counters.OutcomeUnknownException;
import io.counters.StepState;
import io.counters.StoreUnavailableException;
import io.counters.spi.Deadline;
import io.counters.spi.Store;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.reflect.Proxy;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The lease of a latch's final step, in virtual time. The runner's requests can be made to fail, and the rival's not. */
@Timeout(120)
class StepLeaseTest {
    private static final Duration LEASE = Duration.ofSeconds(30);
    private static final Duration TICK = Duration.ofMillis(250);
    private static final LatchOptions OPTIONS = LatchOptions.defaults();

    private final VirtualTime time = new VirtualTime();
    private final Clock clock = time.clock(Duration.ZERO);
    private final Store store = new MemoryStore();
    private final MeterRegistry registry = new SimpleMeterRegistry();
    private final AtomicInteger runs = new AtomicInteger();
    private volatile Intercepted.Interceptor link = (method, request) -> request.call();
    private final Counters runner =
            client(Intercepted.around(store, (method, request) -> link.handle(method, request)));
    private final Counters rival = client(store);

    private Counters client(Store through) {
        return time.builder().store(through).meterRegistry(registry).noCleanUp().build();
    }

    @AfterEach
    void closeClients() {
        runner.close();
        rival.close();
    }

    private void cutOffFor(Duration length) {
        Instant end = clock.instant().plus(length);
        link = (method, request) -> {
            if (clock.instant().isBefore(end)) {
                throw new StoreUnavailableException("cut off");
            }
            return request.call();
        };
    }

    /** Returns whether the condition came true within this time. */
    private boolean passUntil(BooleanSupplier condition, Duration longest) {
        Instant end = clock.instant().plus(longest);
        while (!condition.getAsBoolean() && clock.instant().isBefore(end)) {
            time.pass(TICK);
        }
        return condition.getAsBoolean();
    }

    /** Returns whether the work was interrupted, and leaves the flag set. */
    private boolean workFor(Duration length) {
        return passUntil(Thread.currentThread()::isInterrupted, length);
    }

    private CompletableFuture<Boolean> startRival(Runnable step) {
        CompletableFuture<Boolean> result = new CompletableFuture<>();
        time.start(() -> {
            try {
                result.complete(rival.getCountDownLatch("job").runOnceIfOpen(step));
            } catch (InterruptedException | RuntimeException e) {
                result.completeExceptionally(e);
            }
        });
        return result;
    }

    private long timed(String outcome) {
        return registry.get("counters.latch.step")
                .tag("outcome", outcome)
                .timer()
                .count();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void renewalsKeepALongStepAndItsLatchThoughEveryOtherReplyIsLost(int shards) throws InterruptedException {
        DistributedCountDownLatch latch = runner.createCountDownLatch(
                "job", 0, OPTIONS.withShards(shards).withExpireAfterWrite(Duration.ofSeconds(20)));
        AtomicInteger applies = new AtomicInteger();
        link = (method, request) -> {
            Object answer = request.call();
            if (method.startsWith("apply") && applies.incrementAndGet() % 2 == 1) {
                throw new OutcomeUnknownException("reply lost");
            }
            return answer;
        };
        List<CompletableFuture<Boolean>> waiting = new CopyOnWriteArrayList<>();

        assertThat(latch.runOnceIfOpen(() -> {
                    waiting.add(startRival(runs::incrementAndGet));
                    assertThat(workFor(LEASE.multipliedBy(3))).isFalse();
                }))
                .isTrue();

        assertThat(passUntil(waiting.get(0)::isDone, LEASE)).isTrue();
        assertThat(waiting).singleElement().matches(result -> !result.join());
        assertThat(runs).hasValue(0);
        assertThat(timed("completed")).isOne();
    }

    @Test
    void anOutageOfTwoThirdsOfTheLeaseInterruptsNothing() throws InterruptedException {
        assertThat(runner.createCountDownLatch("job", 0).runOnceIfOpen(() -> {
                    time.pass(Duration.ofMillis(2_900));
                    cutOffFor(Duration.ofSeconds(20));
                    assertThat(workFor(LEASE.multipliedBy(2))).isFalse();
                }))
                .isTrue();
    }

    @Test
    void aRunnerIsInterruptedBeforeItsRivalStartsAndItsCallerIsNot() throws InterruptedException {
        DistributedCountDownLatch latch = runner.createCountDownLatch("job", 0);
        Instant began = clock.instant();
        List<String> events = new CopyOnWriteArrayList<>();
        List<Instant> times = new CopyOnWriteArrayList<>();

        boolean completed = latch.runOnceIfOpen(() -> {
            cutOffFor(LEASE.multipliedBy(2));
            var unused = startRival(() -> {
                events.add("rival ran");
                times.add(clock.instant());
            });
            events.add(workFor(LEASE.multipliedBy(2)) ? "interrupted" : "left alone");
        });

        assertThat(completed).isFalse();
        assertThat(Thread.interrupted()).isFalse();
        assertThat(events).containsExactly("interrupted", "rival ran");
        assertThat(times.get(0)).isBetween(began.plus(LEASE), began.plus(LEASE).plusSeconds(1));
        assertThat(List.of(timed("lost"), timed("completed"))).containsOnly(1L);
        assertThat(registry.get("counters.latch.step.takeovers").counter().count())
                .isOne();
    }

    @Test
    void aRunThatWasInterruptedIsNotTakenForCompleteEvenWithNoRival() throws InterruptedException {
        boolean completed = runner.createCountDownLatch("job", 0).runOnceIfOpen(() -> {
            if (runs.incrementAndGet() == 1) {
                cutOffFor(LEASE);
                assertThat(workFor(LEASE)).isTrue();
            }
            assertThat(Thread.currentThread().isInterrupted()).isEqualTo(runs.get() == 1);
        });

        assertThat(completed).isTrue();
        assertThat(runs).hasValue(2);
    }

    @Test
    void aClaimWhoseAnswerComesLateIsRenewedBeforeTheStepStarts() throws InterruptedException {
        DistributedCountDownLatch latch =
                runner.withTimeout(Duration.ofMinutes(1)).createCountDownLatch("job", 0);
        AtomicInteger applies = new AtomicInteger();
        link = (method, request) -> {
            Object answer = request.call();
            if (method.startsWith("apply") && applies.incrementAndGet() == 1) {
                time.pass(LEASE.minusSeconds(1));
            }
            return answer;
        };

        assertThat(latch.runOnceIfOpen(() -> assertThat(workFor(LEASE)).isFalse()))
                .isTrue();
        assertThat(rival.admin().describeLatch("job").stepRuns()).isOne();
    }

    @Test
    void aTakeoverIsMeteredOnceThoughItsClaimTimesOut() throws InterruptedException {
        DistributedCountDownLatch latch = runner.createCountDownLatch("job", 0);
        assertThatThrownBy(() -> latch.runOnceIfOpen(() -> cutOffFor(Duration.ofHours(1))))
                .isInstanceOf(OutcomeUnknownException.class);
        AtomicInteger applies = new AtomicInteger();
        link = (method, request) -> {
            Object answer = request.call();
            if (method.startsWith("apply") && applies.incrementAndGet() == 1) {
                time.pass(Duration.ofSeconds(11));
            }
            return answer;
        };

        assertThat(latch.runOnceIfOpen(runs::incrementAndGet)).isTrue();

        assertThat(registry.counter("counters.latch.step.takeovers", "store", "memory", "namespace", "default")
                        .count())
                .isOne();
    }

    @Test
    void aStoreTooSlowForTheLeaseIsNamedAndTheStepLeftToOthers() {
        DistributedCountDownLatch latch =
                runner.createCountDownLatch("job", 0, OPTIONS.withStepLease(Duration.ofMillis(100)));
        link = (method, request) -> {
            time.pass(Duration.ofMillis(80));
            return request.call();
        };

        assertThatThrownBy(() -> latch.runOnceIfOpen(runs::incrementAndGet))
                .isInstanceOf(StoreUnavailableException.class)
                .hasMessageContaining("longer withStepLease");

        time.pass(Duration.ofSeconds(1));
        assertThat(rival.admin().describeLatch("job").stepState()).isEqualTo(StepState.FAILED);
        assertThat(runs).hasValue(0);
    }

    /** With the shorter timeout no claim is confirmed, and with the longer one no renewal would be. */
    @ParameterizedTest
    @ValueSource(ints = {10, 300})
    void aClientWhoseWritesApplyButAreAnsweredTooLateLeavesTheStepToARival(int timeoutSeconds) {
        rival.createCountDownLatch("job", 0);
        List<CompletableFuture<Boolean>> waiting = new CopyOnWriteArrayList<>();
        Store slow = answeringWritesAfter(Duration.ofSeconds(12), () -> {
            if (waiting.isEmpty()) {
                waiting.add(startRival(runs::incrementAndGet));
            }
        });
        Runnable longStep = () -> assertThat(workFor(LEASE)).as("interrupted").isFalse();

        try (Counters counters = time.builder()
                .store(slow)
                .timeout(Duration.ofSeconds(timeoutSeconds))
                .noCleanUp()
                .build()) {
            assertThatThrownBy(() -> counters.getCountDownLatch("job").runOnceIfOpen(longStep, LEASE.multipliedBy(10)))
                    .isInstanceOf(StoreUnavailableException.class)
                    .hasMessageContaining("longer withStepLease");
        }

        assertThat(passUntil(waiting.get(0)::isDone, LEASE.multipliedBy(2))).isTrue();
        assertThat(runs).hasValue(1);
    }

    /** Applies each write at once, and as a real client does, gives up on its answer at the deadline. */
    private Store answeringWritesAfter(Duration delay, Runnable afterWrite) {
        return (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> {
                    Object answer = method.invoke(store, arguments);
                    if (method.getName().startsWith("apply")) {
                        long allowed = ((Deadline) arguments[1]).remainingMillis();
                        afterWrite.run();
                        time.pass(Duration.ofMillis(Math.min(allowed, delay.toMillis())));
                        if (allowed < delay.toMillis()) {
                            throw new OutcomeUnknownException("timed out");
                        }
                    }
                    return answer;
                });
    }

    @Test
    void aCompletionOutlastsAnOutageOfSeveralTimeouts() throws InterruptedException {
        DistributedCountDownLatch latch =
                runner.withTimeout(Duration.ofSeconds(1)).createCountDownLatch("job", 0);

        assertThat(latch.runOnceIfOpen(() -> cutOffFor(Duration.ofSeconds(20)))).isTrue();

        assertThat(rival.admin().describeLatch("job").stepState()).isEqualTo(StepState.COMPLETED);
    }

    @Test
    void aCompletionThatCannotBeRecordedIsNotReportedAsOne() {
        DistributedCountDownLatch latch = runner.createCountDownLatch("job", 0);

        assertThatThrownBy(() -> latch.runOnceIfOpen(() -> cutOffFor(Duration.ofHours(1))))
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining("may run again");

        assertThat(timed("unknown")).isOne();
    }

    @Test
    void closingTheClientInterruptsItsRunner() {
        DistributedCountDownLatch latch = runner.createCountDownLatch("job", 0);

        assertThatIllegalStateException()
                .isThrownBy(() -> latch.runOnceIfOpen(() -> {
                    time.start(runner::close);
                    assertThat(workFor(Duration.ofSeconds(1))).isTrue();
                }))
                .withMessageContaining("closed");

        assertThat(Thread.interrupted()).isFalse();
    }

    @Test
    void aStepThatReturnsAtItsCallersInterruptIsNotTakenForComplete() throws InterruptedException {
        DistributedCountDownLatch latch = runner.createCountDownLatch("job", 0);

        assertThatThrownBy(() -> latch.runOnceIfOpen(Thread.currentThread()::interrupt))
                .isInstanceOf(InterruptedException.class);
        assertThatThrownBy(() -> latch.runOnceIfOpen(Thread.currentThread()::interrupt, Duration.ZERO))
                .isInstanceOf(InterruptedException.class);

        assertThat(rival.admin().describeLatch("job").stepState()).isEqualTo(StepState.FAILED);
        assertThat(latch.runOnceIfOpen(runs::incrementAndGet)).isTrue();
    }

    @Test
    void anInterruptOnEntryStartsNoStep() {
        DistributedCountDownLatch latch = runner.createCountDownLatch("job", 0);
        Thread.currentThread().interrupt();

        assertThatThrownBy(() -> latch.runOnceIfOpen(runs::incrementAndGet)).isInstanceOf(InterruptedException.class);

        assertThat(Thread.interrupted()).isFalse();
        assertThat(runs).hasValue(0);
    }

    @Test
    void failuresAndStepsThatThrowAreMetered() {
        DistributedCountDownLatch latch = runner.createCountDownLatch("job", 1);
        latch.fail("task", "no disk");
        latch.fail("task", "no disk");

        assertThatIllegalStateException()
                .isThrownBy(() -> latch.runOnceIfOpen(() -> {
                    throw new IllegalStateException();
                }));

        assertThat(registry.get("counters.latch.failures").counter().count()).isOne();
        assertThat(timed("threw")).isOne();
    }
}
