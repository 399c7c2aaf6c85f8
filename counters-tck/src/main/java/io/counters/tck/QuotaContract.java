package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.counters.CounterKind;
import io.counters.Counters;
import io.counters.Quota;
import io.counters.QuotaDecision;
import io.counters.QuotaDescription;
import io.counters.QuotaOptions;
import io.counters.core.MemoryStore;
import io.counters.spi.Cell;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Quotas. Each test starts on the hour. */
abstract class QuotaContract extends Subject {
    private static final Duration MILLI = Duration.ofMillis(1);

    /** Plans of an hour, which allow ten unless told otherwise. */
    enum Kind {
        WINDOW,
        BUCKET;

        QuotaOptions plan() {
            return plan(10);
        }

        QuotaOptions plan(long limit) {
            return this == WINDOW ? QuotaOptions.perWindow(limit, HOUR) : QuotaOptions.tokenBucket(limit, HOUR);
        }
    }

    QuotaContract(SharedStores stores) {
        super(stores);
        clock.set(clock.instant().truncatedTo(ChronoUnit.HOURS).plus(HOUR));
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void aRefusalTakesNothingAndSaysExactlyWhenToRetry(Kind kind) {
        Quota quota = client().quota("q", kind.plan());
        assertAllowed(quota.tryAcquire(3), 7);
        assertAllowed(resultOf(client().quota("q", kind.plan()).tryAcquireAsync(5)), 2);

        QuotaDecision refused = quota.tryAcquire(4);

        Duration wait = kind == Kind.WINDOW ? HOUR : Duration.ofMinutes(12);
        assertThat(refused.allowed()).isFalse();
        assertThat(refused.remaining()).isEqualTo(2);
        assertThat(refused.retryAfter()).contains(wait);
        clock.advance(wait.minus(MILLI));
        assertThat(quota.tryAcquire(4, "key").retryAfter()).contains(MILLI);
        clock.advance(MILLI);
        assertAllowed(quota.tryAcquire(4, "key"), kind == Kind.WINDOW ? 6 : 0);
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void competingClientsGetExactlyTheLimitThoughRepliesAreLost(Kind kind) {
        FaultyStore lossy = faultyStore();
        lossy.oneIn(4, Fault.LOSE_REPLY, 1);
        List<Counters> clients =
                List.of(client(), client(lossy, builder -> builder.backoff(MILLI, Duration.ofMillis(5))));
        QuotaOptions plan = kind.plan().withKeyRetention(HOUR.multipliedBy(2));
        // It keeps the record, so that the second hour refills one that both clients remember.
        clients.get(0).quota("q", plan).tryAcquire(1, "key");

        for (long expected : new long[] {9, 10}) {
            List<QuotaDecision> decisions =
                    inParallel(4, 4, i -> clients.get(i % 2).quota("q", plan).tryAcquire(1));

            assertThat(decisions.stream().filter(QuotaDecision::allowed).map(decision -> decision.remaining() + 1))
                    .containsExactlyInAnyOrderElementsOf(oneTo(expected));
            clock.advance(HOUR);
        }
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void aKeyIsChargedOnceAlsoAfterARefill(Kind kind) {
        QuotaOptions plan = kind.plan().withKeyRetention(HOUR.multipliedBy(2));
        FaultyStore store = faultyStore();
        store.network().once(Request::isChange, Fault.LOSE_REPLY);
        Quota quota = client(store).quota("q", plan);
        assertAllowed(quota.tryAcquire(10, "key"), 0);

        assertAllowed(resultOf(client().quota("q", plan).tryAcquireAsync(10, "key")), 0);
        clock.advance(HOUR);
        assertAllowed(quota.tryAcquire(10, "key"), 10);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> quota.tryAcquire(9, "key"))
                .withMessageContainingAll("\"q\"", "\"key\"", "10", "9");
        clock.advance(HOUR);
        assertAllowed(quota.tryAcquire(9, "key"), 1);
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void aNewLimitKeepsWhatIsInUse(Kind kind) {
        Counters client = client();
        Quota old = client().quota("q", kind.plan());
        old.tryAcquire(8);

        assertThat(client.quota("q", kind.plan(5)).remaining()).isZero();
        assertAllowed(client.quota("q", kind.plan(100)).tryAcquire(1), 91);
        assertThat(client.admin().describeQuota("q").orElseThrow().options().limit())
                .isEqualTo(100);
        assertAllowed(old.tryAcquire(1), 0);
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void whatCannotBeTakenCreatesAndChangesNothing(Kind kind) {
        Counters client = client();
        Quota quota = client.quota("q", kind.plan());

        assertThatIllegalArgumentException().isThrownBy(() -> quota.tryAcquire(0));
        assertThatIllegalArgumentException().isThrownBy(() -> quota.tryAcquire(-1, "key"));
        assertThat(quota.tryAcquire(11).retryAfter()).isEmpty();
        assertThat(quota.tryAcquire(Long.MAX_VALUE, "key").allowed()).isFalse();
        assertThat(client.quota("q", kind.plan(0)).tryAcquire(1).allowed()).isFalse();
        assertThat(quota.remaining()).isEqualTo(10);
        assertThat(client.admin().describeQuota("q")).isEmpty();
        assertThat(storedCells()).isEmpty();

        quota.tryAcquire(1);
        List<Cell> before = storedCells();
        Quota other = client.quota("q", (kind == Kind.WINDOW ? Kind.BUCKET : Kind.WINDOW).plan());
        assertThatIllegalArgumentException()
                .isThrownBy(() -> other.tryAcquire(1))
                .withMessageContainingAll("\"q\"", "token bucket", "delete");
        assertThatIllegalArgumentException().isThrownBy(other::remaining);
        assertThat(storedCells()).isEqualTo(before);
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void itIsDescribedCopiedAndDeleted(Kind kind) {
        Counters source = client(new MemoryStore());
        source.quota("q", kind.plan()).tryAcquire(10, "key");
        Counters client = client();

        assertThat(source.admin().copyTo(client).mismatches()).isEmpty();

        QuotaDescription described = client.admin().describeQuota("q").orElseThrow();
        assertThat(described)
                .usingRecursiveComparison()
                .isEqualTo(source.admin().describeQuota("q").orElseThrow());
        assertThat(described.value()).isEqualTo(10);
        assertThat(described.remaining()).isZero();
        assertThat(described.fullAt()).contains(clock.instant().plus(HOUR));
        assertThat(client.admin().list(CounterKind.QUOTA, "")).containsExactly("q");
        Quota quota = client.quota("q", kind.plan());
        assertAllowed(quota.tryAcquire(10, "key"), 0);
        assertThat(quota.tryAcquire(1).allowed()).isFalse();

        client.admin().deleteQuota("q");

        assertAllowed(quota.tryAcquire(1), 9);
        assertAllowed(quota.tryAcquire(2, "key"), 7);
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void anIdleQuotaGoesAfterItsLastKeyAndThenStartsAfresh(Kind kind) {
        Quota quota = client().quota("q", kind.plan().withKeyRetention(HOUR.multipliedBy(3)));
        quota.tryAcquire(1);
        quota.tryAcquire(1, "key");
        Counters sweeper = client();

        clock.advance(HOUR.multipliedBy(3).minus(MILLI));
        assertThat(sweeper.admin().sweep()).isZero();
        assertAllowed(quota.tryAcquire(1, "key"), 10);
        clock.advance(HOUR);
        sweeper.admin().sweep();

        assertThat(storedCells()).isEmpty();
        assertAllowed(quota.tryAcquire(1, "key"), 9);
        clock.advance(HOUR.multipliedBy(4));
        assertAllowed(quota.tryAcquire(2), 8);
    }

    @Test
    void aGrantBetweenAFastSweepsReadAndItsFirstWriteIsKept() {
        assertThat(assertGrantSurvivesSweep(Request::isWrite)).isZero();
    }

    @Test
    void aGrantJustBeforeTheRemovalStartsAQuotaThatTheRemovalSpares() {
        assertGrantSurvivesSweep(Request::isRemove);
    }

    /** The grant overtakes this request of a sweep, by whose clock alone the quota has expired. Returns its count. */
    private long assertGrantSurvivesSweep(Predicate<Request> overtaken) {
        Quota quota = client().quota("q", Kind.WINDOW.plan());
        quota.tryAcquire(1);
        clock.set(storedCells().get(0).expiresAt().orElseThrow().minus(MILLI));
        FaultyStore store = faultyStore();
        Counters ahead = client(store, builder -> builder.clock(Clock.offset(clock, Duration.ofSeconds(1))));
        Gate gate = gateBefore(store, overtaken);
        Future<Long> sweep = inBackground(ahead.admin()::sweep);
        gate.awaitArrival();

        assertAllowed(quota.tryAcquire(4), 6);
        gate.open();

        long removed = resultOf(sweep);
        assertAllowed(quota.tryAcquire(1), 5);
        return removed;
    }

    static void assertAllowed(QuotaDecision decision, long remaining) {
        assertThat(decision.allowed()).as("%s", decision).isTrue();
        assertThat(decision.remaining()).isEqualTo(remaining);
        assertThat(decision.retryAfter()).isEmpty();
    }
}
