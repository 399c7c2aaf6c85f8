package io.counters.core.quota;

import io.counters.QuotaOptions;
import io.counters.core.write.Draft;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * What a quota's value means, given the cell's attributes, a handle's plan and the time. It holds no value, so the same
 * rules serve a draft, which only answers questions about its value, and a cell that was read. Pure.
 */
sealed interface Allowance permits Window, Bucket {
    /** Returns that of a quota that is created now, with a value of zero. */
    static Allowance unused(QuotaOptions plan, Instant now) {
        return Bucket.isPlanned(plan) ? Bucket.unused(plan, now) : Window.unused(plan, now);
    }

    /** Returns that of a stored quota, unless one of it and the plan is a window and the other a bucket. */
    static Optional<Allowance> of(QuotaOptions plan, UnaryOperator<String> attributes, Instant now) {
        return Bucket.isPlanned(plan) ? Bucket.of(plan, attributes, now) : Window.of(plan, attributes, now);
    }

    QuotaOptions plan();

    Instant now();

    /** Returns the attributes that {@link #of} reads. */
    Map<String, String> attributes();

    /** Returns this, given that the cell was written at that time, which may be later than {@link #now}. */
    default Allowance writtenAt(Instant time) {
        return this;
    }

    /** Returns the amount in use, which a lowered limit may be below. */
    long used(long value);

    /** Returns the greatest value at which this amount, which is within the limit, can be taken. */
    long highestValueFor(long amount);

    /** Returns the first millisecond at which an amount fits that is within the limit, but does not fit now. */
    Instant whenFits(long value, long amount);

    /** Takes an amount that fits, and returns what the value means afterward. */
    Allowance take(Draft draft, long amount);

    /** Returns a time by which all that this plan can have taken is free again. */
    Instant freeBy();

    default long remaining(long value) {
        return Math.max(0, plan().limit() - used(value));
    }

    /** Returns the answer to a request that does not fit. */
    default Decision refusal(long value, long amount) {
        Optional<Duration> retryAfter = amount > plan().limit()
                ? Optional.empty()
                : Optional.of(Duration.between(now(), whenFits(value, amount)));
        return new Decision(false, remaining(value), retryAfter);
    }
}
