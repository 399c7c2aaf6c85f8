package io.counters.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.CounterKind;
import io.counters.Counters;
import io.counters.LatchLevel;
import io.counters.LatchOptions;
import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.spi.Deadline;
import io.counters.spi.NewCell;
import io.counters.spi.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults of a store that no retry cures. */
class StoreFaultsTest {
    private final LinkageError missing = new NoSuchMethodError("io.netty.Missing.method");

    private final AtomicInteger requests = new AtomicInteger();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aClientThatCannotBeLinkedIsRejectedAtOnce(boolean wrapped) {
        try (Counters counters = on((method, request) -> {
            requests.incrementAndGet();
            if (wrapped) {
                throw new StoreUnavailableException("cannot connect", new ExecutionException(missing));
            }
            throw missing;
        })) {
            List<ThrowingCallable> calls = List.of(
                    counters.atomicLong("n")::increment,
                    counters.shardedCounter("n")::sum,
                    counters.getCountDownLatch("n")::await);

            for (ThrowingCallable call : calls) {
                assertThatThrownBy(call)
                        .isInstanceOf(StoreRejectedException.class)
                        .hasMessageContainingAll("io.netty.Missing.method", "dependency")
                        .hasRootCause(missing);
            }
            assertThat(requests).hasValue(calls.size());
        }
    }

    @Test
    void aWriteThatALinkageErrorBreaksOffIsInDoubtAndNotRetried() {
        try (Counters counters = on((method, request) -> {
            Object answer = request.call();
            if (method.equals("apply")) {
                throw missing;
            }
            return answer;
        })) {
            assertThatThrownBy(counters.atomicLong("n")::increment)
                    .isInstanceOf(OutcomeUnknownException.class)
                    .hasMessageContaining("io.netty.Missing.method");
            assertThat(counters.atomicLong("n").get()).isEqualTo(1);
        }
    }

    @Test
    void anErrorInADeletionFailsItsFutureAndTheNextDeletionFinishesIt() {
        Error broken = new AssertionError("a bug in the store's client");
        try (Counters counters = on((method, request) -> {
            if (method.equals("remove") && requests.incrementAndGet() == 1) {
                throw broken;
            }
            return request.call();
        })) {
            counters.shardedCounter("n").increment();

            assertThat(counters.admin().deleteShardedCounter("n"))
                    .failsWithin(Duration.ofSeconds(30))
                    .withThrowableOfType(ExecutionException.class)
                    .havingRootCause()
                    .isSameAs(broken);

            assertThat(counters.admin().deleteShardedCounter("n")).succeedsWithin(Duration.ofSeconds(30));
            assertThat(counters.admin().list(CounterKind.SHARDED_COUNTER, "")).isEmpty();
        }
    }

    @Test
    void aRecordThatCoreCannotReadIsNamedAndTheRestIsListedAndSwept() {
        Store store = new MemoryStore();
        Instant past = Instant.now().minusSeconds(60);
        Deadline deadline = Deadline.after(Duration.ofMinutes(1));
        List<String> damaged = List.of("default/sharded/-/bad\nhead", "default/xdc-latch/-/bad");
        damaged.forEach(
                key -> store.create(new NewCell(key, 0, Map.of("site", "east"), past, Optional.empty()), deadline));
        store.create(new NewCell("default/xdc-part/1.started.east/z", 0, Map.of(), past, Optional.empty()), deadline);
        List<String> errors = new CopyOnWriteArrayList<>();

        try (Counters counters =
                DistributedCounters.builder().store(store).site("east").build()) {

            counters.onBackgroundError(error -> errors.add(error.getMessage()));
            counters.createCountDownLatch(
                    "good", 1, LatchOptions.defaults().withLevel(LatchLevel.XDC).withSites("east"));

            assertThat(counters.admin().list(CounterKind.LATCH, "")).containsExactly("good");
            assertThat(counters.admin().sweep()).isEqualTo(1);
        }

        assertThat(errors).hasSize(3).allMatch(error -> error.contains("damaged"));
        assertThat(errors).anyMatch(error -> error.contains("default/sharded/-/bad\\u000ahead"));
        assertThat(errors).anyMatch(error -> error.contains("default/xdc-latch/-/bad"));
    }

    @Test
    void theReasonForRefusingAWriteOutlastsReadsThatAreAnswered() {
        Store store = Intercepted.store((method, request) -> {
            if (method.equals("apply")) {
                throw new StoreUnavailableException("too much contention");
            }
            return request.call();
        });
        try (Counters counters = new VirtualTime()
                .builder()
                .store(store)
                .noCleanUp()
                .backoff(Duration.ofMinutes(1), Duration.ofMinutes(2))
                .build()) {
            assertThatThrownBy(counters.atomicLong("n")::increment)
                    .isInstanceOf(StoreUnavailableException.class)
                    .hasMessageContaining("too much contention");
        }
    }

    private static Counters on(Intercepted.Interceptor interceptor) {
        return DistributedCounters.builder()
                .store(Intercepted.store(interceptor))
                .build();
    }
}
