package io.counters.tck;

import static io.counters.tck.QuotaContract.assertAllowed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.counters.Counters;
import io.counters.Quota;
import io.counters.QuotaDecision;
import io.counters.QuotaOptions;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a quota does at the ends of its ranges, with wrong clocks, and when its plan changes. */
class QuotaRulesTest extends OnMemory {
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final Duration YEAR = Duration.ofDays(366);

    QuotaRulesTest() {
        clock.set(Instant.parse("2030-03-30T23:00:00Z"));
    }

    @ParameterizedTest
    @CsvSource({"1, PT0.001S", "3, PT1S", "7, P366D", "999983, PT0.001S", "31622399999999999, P366D"})
    void aFullBucketGivesExactlyItsCapacityInAnySplit(long capacity, Duration refill) {
        Quota quota = client().quota("q", QuotaOptions.tokenBucket(capacity, refill));
        Random random = new Random(capacity);

        for (int round = 0; round < 3; round++) {
            for (long left = capacity; left > 0; ) {
                long amount = 1 + random.nextLong(left);
                left -= amount;
                assertAllowed(quota.tryAcquire(amount), left);
            }
            assertThat(quota.tryAcquire(1).allowed()).isFalse();
            Duration wait = quota.tryAcquire(capacity).retryAfter().orElseThrow();
            assertThat(wait).isBetween(refill, refill.plusNanos(capacity).plusMillis(1));
            clock.advance(wait);
        }
    }

    @Test
    void aBucketThatIsDrainedAllTheTimeGivesItsCapacityAndItsRate() {
        Quota quota = client().quota("q", QuotaOptions.tokenBucket(7, Duration.ofSeconds(3)));
        Random random = new Random(1);
        long granted = 0;

        for (long millis = 0; millis < 30_000; ) {
            while (quota.tryAcquire(1).allowed()) {
                granted++;
            }
            long ideal = 7 + 7 * millis / 3_000;
            assertThat(granted).isBetween(ideal - 1, ideal);
            long step = random.nextInt(900);
            millis += step;
            clock.advance(Duration.ofMillis(step));
        }
    }

    @Test
    void aWindowHoldsTheLargestLimit() {
        Quota quota = client().quota("q", QuotaOptions.perWindow(Long.MAX_VALUE, YEAR));

        assertAllowed(quota.tryAcquire(Long.MAX_VALUE - 1), 1);
        assertThat(quota.tryAcquire(Long.MAX_VALUE).retryAfter()).isPresent();
        assertAllowed(quota.tryAcquire(1), 0);
        assertThat(quota.tryAcquire(1).allowed()).isFalse();
    }

    @Test
    void aCalendarDayEndsAtTheZonesMidnight() {
        Quota quota = client().quota("q", QuotaOptions.perCalendar(1, ChronoUnit.DAYS, ZoneId.of("Europe/Berlin")));

        for (int hours : new int[] {23, 24}) {
            assertAllowed(quota.tryAcquire(1), 0);
            assertThat(quota.tryAcquire(1).retryAfter()).contains(Duration.ofHours(hours));
            clock.advance(Duration.ofHours(hours));
        }
    }

    @Test
    void aSlowClockStartsNoWindowAgain() {
        QuotaOptions plan = QuotaOptions.perWindow(10, MINUTE);
        Quota right = client().quota("q", plan);
        Quota slow = behind(Duration.ofMinutes(4)).quota("q", plan);
        right.tryAcquire(10);

        clock.advance(MINUTE.multipliedBy(4));
        assertThat(client().admin().sweep()).isZero();
        assertThat(slow.tryAcquire(1).retryAfter()).contains(MINUTE);

        assertAllowed(right.tryAcquire(6), 4);
        assertAllowed(slow.tryAcquire(4, "asks the store"), 0);
        assertThat(right.tryAcquire(1).allowed()).isFalse();
    }

    @Test
    void aLongerWindowCarriesTheAmountAndAShorterOneWaitsForTheStoredEnd() {
        Counters client = client();
        Quota shorter = client.quota("q", QuotaOptions.perWindow(10, MINUTE));
        Quota longer = client.quota("q", QuotaOptions.perWindow(20, HOUR));
        shorter.tryAcquire(10);

        assertAllowed(longer.tryAcquire(1), 9);
        clock.advance(MINUTE.multipliedBy(30));

        assertThat(longer.remaining()).isEqualTo(9);
        assertThat(shorter.tryAcquire(1).retryAfter()).contains(MINUTE.multipliedBy(30));
    }

    @Test
    void aBucketsNewRateAppliesFromItsFirstGrant() {
        Counters client = client();
        client.quota("q", QuotaOptions.tokenBucket(10, YEAR)).tryAcquire(10);
        Quota fast = client.quota("q", QuotaOptions.tokenBucket(60_000_000_000L, MINUTE));

        assertAllowed(fast.tryAcquire(59_999_999_990L), 0);
        clock.advance(Duration.ofSeconds(1));
        assertThat(fast.remaining()).isEqualTo(1_000_000_000);

        Quota slow = client.quota("q", QuotaOptions.tokenBucket(2, HOUR));
        clock.advance(slow.tryAcquire(2).retryAfter().orElseThrow());
        assertAllowed(slow.tryAcquire(2), 0);
        assertThat(slow.tryAcquire(1).retryAfter()).contains(MINUTE.multipliedBy(30));
    }

    @Test
    void twoRatesAndTwoClocksRefillNoTimeTwice() {
        Quota slowRate = client().quota("q", QuotaOptions.tokenBucket(100, YEAR));
        Quota fastRate = behind(Duration.ofSeconds(10)).quota("q", QuotaOptions.tokenBucket(100, MINUTE));
        slowRate.tryAcquire(50);

        for (long left = 48; left >= 0; left -= 2) {
            assertAllowed(fastRate.tryAcquire(1), left + 1);
            assertAllowed(slowRate.tryAcquire(1), left);
        }
    }

    @Test
    void aGrantLeavesTheExpiryThatAKeyOfItsBatchNeeds() {
        FaultyStore store = faultyStore();
        Quota quota =
                client(store).quota("q", QuotaOptions.perWindow(10, MINUTE).withKeyRetention(HOUR));
        quota.tryAcquire(1);
        clock.advance(MINUTE.multipliedBy(3));
        Gate gate = gateBefore(store, Request::isRead);
        // It writes nothing, and holds the queue while the other two join it.
        Future<QuotaDecision> first = quota.tryAcquireAsync(11);
        gate.awaitArrival();
        List<Future<QuotaDecision>> batch = List.of(quota.tryAcquireAsync(1, "key"), quota.tryAcquireAsync(1));
        gate.open();
        assertThat(resultOf(first).allowed()).isFalse();
        assertThat(resultsOf(batch)).allMatch(QuotaDecision::allowed);

        clock.advance(MINUTE.multipliedBy(59));

        assertAllowed(quota.tryAcquire(1, "key"), 10);
    }

    @Test
    void aClockBeyondABucketsRangeIsNamed() {
        clock.set(Instant.parse("2262-01-01T00:00:00Z"));
        Quota quota = client().quota("q", QuotaOptions.tokenBucket(1, YEAR));

        assertThatIllegalStateException().isThrownBy(() -> quota.tryAcquire(1)).withMessageContaining("2262");
        assertThat(storedCells()).isEmpty();
    }

    private Counters behind(Duration skew) {
        return client(faultyStore(), builder -> builder.clock(Clock.offset(clock, skew.negated())));
    }
}
