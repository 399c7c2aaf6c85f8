package io.counters.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.counters.Counters;
import io.counters.Quota;
import io.counters.QuotaOptions;
import io.counters.spi.Store;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What grants and refusals cost the store, on virtual time. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class QuotaRequestsTest {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final QuotaOptions TEN = QuotaOptions.perWindow(10, HOUR);

    private final VirtualTime time = new VirtualTime();
    private final MeterRegistry registry = new SimpleMeterRegistry();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final AtomicReference<Runnable> beforeNextRequest = new AtomicReference<>(() -> {});
    private final AtomicReference<Runnable> beforeNextAnswer = new AtomicReference<>(() -> {});
    private final Store store = Intercepted.store((method, request) -> {
        requests.add(method);
        beforeNextRequest.getAndSet(() -> {}).run();
        Object answer = request.call();
        beforeNextAnswer.getAndSet(() -> {}).run();
        return answer;
    });
    private final Counters counters =
            time.builder().store(store).noCleanUp().meterRegistry(registry).build();
    private final Counters other = time.builder().store(store).noCleanUp().build();

    @AfterEach
    void close() {
        counters.close();
        other.close();
    }

    static Stream<QuotaOptions> plans() {
        return Stream.of(TEN, QuotaOptions.tokenBucket(10, HOUR));
    }

    @ParameterizedTest
    @MethodSource("plans")
    void aGrantIsOneChange(QuotaOptions plan) {
        Quota quota = counters.quota("q", plan);
        quota.tryAcquire(1);
        requests.clear();

        for (int minutes : new int[] {0, 0, 3, 30, 30}) {
            time.pass(Duration.ofMinutes(minutes));
            assertThat(quota.tryAcquire(1).allowed()).isTrue();
        }

        assertThat(requests).hasSize(5).containsOnly("apply");
    }

    @ParameterizedTest
    @MethodSource("plans")
    void aFloodOfRefusalsCostsOneReadASecondAndIsMetered(QuotaOptions plan) {
        counters.quota("q", plan).tryAcquire(10);
        requests.clear();

        for (int i = 0; i < 1_000; i++) {
            Counters view = counters.withTimeout(Duration.ofSeconds(5));
            assertThat(view.quota("q", plan).tryAcquire(10).retryAfter()).contains(HOUR.minusMillis(10L * i));
            time.pass(Duration.ofMillis(10));
        }

        assertThat(requests).hasSize(10).doesNotContain("apply");
        assertThat(registry.get("counters.quota.allowed").counter().count()).isEqualTo(1);
        assertThat(registry.get("counters.quota.refused").counter().count()).isEqualTo(1_000);
        assertThat(registry.get("counters.calls")
                        .tags("primitive", "quota", "operation", "try_acquire")
                        .timer()
                        .count())
                .isEqualTo(1_001);
    }

    @Test
    void aRememberedRefusalStopsNoSmallerAmountHigherLimitOrRepeat() {
        Quota quota = counters.quota("q", TEN);
        quota.tryAcquire(8, "key");
        assertThat(quota.tryAcquire(3).remaining()).isEqualTo(2);

        assertThat(quota.tryAcquire(8, "key").allowed()).isTrue();
        assertThat(quota.tryAcquire(2).allowed()).isTrue();
        assertThat(quota.tryAcquire(3).remaining()).isZero();
        assertThat(counters.quota("q", QuotaOptions.perWindow(11, HOUR))
                        .tryAcquire(1)
                        .allowed())
                .isTrue();
    }

    @Test
    void aRememberedStateGrantsNothing() {
        Quota quota = counters.quota("q", TEN);
        assertThat(quota.tryAcquire(11).remaining()).isEqualTo(10);

        other.quota("q", TEN).tryAcquire(10);

        assertThat(quota.tryAcquire(1).allowed()).isFalse();
    }

    @Test
    void anotherClientsDeletionIsSeenAfterASecond() {
        Quota quota = exhausted();

        other.admin().deleteQuota("q");

        assertThat(quota.tryAcquire(1).allowed()).isFalse();
        time.pass(Duration.ofSeconds(1));
        assertThat(quota.tryAcquire(1).allowed()).isTrue();
    }

    @Test
    void aRefusalThatADeletionOvertakesIsNotRemembered() {
        Quota quota = counters.quota("q", TEN);
        quota.tryAcquire(10);
        beforeNextAnswer.set(() -> counters.admin().deleteQuota("q"));

        assertThat(quota.tryAcquire(1).allowed()).isFalse();

        assertThat(quota.tryAcquire(1).allowed()).isTrue();
    }

    @Test
    void aClosedClientAnswersNothingFromMemory() {
        Quota quota = exhausted();

        counters.close();

        assertThatIllegalStateException().isThrownBy(() -> quota.tryAcquire(1));
    }

    @Test
    void aRequestThatLaterGrantsOvertakeFindsTheBucketAsTheyLeftIt() {
        QuotaOptions plan = QuotaOptions.tokenBucket(10, Duration.ofMillis(100));
        Quota quota = counters.quota("q", plan);
        quota.tryAcquire(1);
        beforeNextRequest.set(() -> {
            time.pass(Duration.ofMillis(200));
            other.quota("q", plan).tryAcquire(1);
        });

        assertThat(quota.tryAcquire(9).allowed()).isTrue();

        assertThat(quota.tryAcquire(1).retryAfter()).contains(Duration.ofMillis(10));
    }

    @Test
    void aFastClockThatTakesLittleLeavesTheRestOfABucketToTheOthers() {
        QuotaOptions plan = QuotaOptions.tokenBucket(10, Duration.ofSeconds(1));
        Quota quota = counters.quota("q", plan);
        quota.tryAcquire(1);
        try (Counters ahead = time.builder()
                .store(store)
                .noCleanUp()
                .clock(time.clock(Duration.ofSeconds(2)))
                .build()) {
            for (int second = 0; second < 3; second++) {
                time.pass(Duration.ofSeconds(1));
                assertThat(ahead.quota("q", plan).tryAcquire(1).allowed()).isTrue();

                assertThat(quota.remaining()).isEqualTo(9);
                assertThat(counters.admin().describeQuota("q").orElseThrow().remaining())
                        .isEqualTo(9);
                assertThat(quota.tryAcquire(9).allowed()).isTrue();
                assertThat(quota.tryAcquire(1).allowed()).isFalse();
                assertThat(ahead.quota("q", plan).remaining()).isZero();
            }
        }
    }

    @Test
    void aNewRateIsServedAmongBusyClientsOfTheOldOneAndAppliesOnceTheyStop() {
        QuotaOptions faster = QuotaOptions.tokenBucket(2_000, HOUR);
        Quota old = other.quota("q", QuotaOptions.tokenBucket(1_000, HOUR));
        AtomicBoolean busy = new AtomicBoolean(true);
        AtomicLong taken = new AtomicLong();
        Store overtaken = Intercepted.around(store, (method, request) -> {
            if (busy.get() && old.tryAcquire(1).allowed()) {
                taken.incrementAndGet();
            }
            return request.call();
        });
        try (Counters client = time.builder().store(overtaken).noCleanUp().build()) {
            Quota quota = client.quota("q", faster);
            for (int i = 0; i < 3; i++) {
                assertThat(quota.tryAcquire(1).remaining()).isEqualTo(2_000 - taken.incrementAndGet());
            }

            busy.set(false);

            assertThat(quota.tryAcquire(1).remaining()).isEqualTo(2_000 - taken.incrementAndGet());
            time.pass(Duration.ofMillis(1_800 * taken.get()));
            assertThat(quota.remaining()).isEqualTo(2_000);
        }
    }

    @Test
    void anotherSiteReadsAnExpiredQuotaAsAbsentAndWritesNothing() {
        counters.quota("q", TEN).tryAcquire(10);
        time.pass(HOUR.multipliedBy(2));
        requests.clear();

        try (Counters west =
                time.builder().store(store).site("west").noCleanUp().build()) {
            assertThat(west.quota("q", TEN).remaining()).isEqualTo(10);
            assertThat(west.admin().describeQuota("q")).isEmpty();
            assertThat(west.admin().sweep()).isZero();
            assertThat(requests).isNotEmpty().doesNotContain("apply", "applyAll", "remove");

            assertThat(west.quota("q", TEN).tryAcquire(1).remaining()).isEqualTo(9);
        }
    }

    private Quota exhausted() {
        Quota quota = counters.quota("q", TEN);
        quota.tryAcquire(10);
        assertThat(quota.tryAcquire(1).allowed()).isFalse();
        return quota;
    }
}
