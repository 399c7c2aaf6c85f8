package io.counters;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Settings of a {@link DistributedAtomicLong}. Immutable. The initial value and the expiry count only in the handle
 * that creates the counter; the others belong to each handle.
 */
public final class AtomicLongOptions {
    private static final AtomicLongOptions DEFAULTS =
            new AtomicLongOptions(0, Long.MIN_VALUE, Long.MAX_VALUE, null, Duration.ofHours(24), true);

    private final long initial;
    private final long min;
    private final long max;
    private final @Nullable Duration expiry;
    private final Duration retention;
    private final boolean creates;

    private AtomicLongOptions(
            long initial, long min, long max, @Nullable Duration expiry, Duration retention, boolean creates) {
        if (min > max) {
            throw new IllegalArgumentException("The minimum " + min + " is above the maximum " + max);
        }
        this.initial = initial;
        this.min = min;
        this.max = max;
        this.expiry = expiry;
        this.retention = retention;
        this.creates = creates;
    }

    /** Returns the defaults: start at zero, no bounds, no expiry, keys kept for 24 hours. */
    public static AtomicLongOptions defaults() {
        return DEFAULTS;
    }

    /** Sets the value at creation, which is also what an absent counter reads as. */
    public AtomicLongOptions withInitialValue(long value) {
        return new AtomicLongOptions(value, min, max, expiry, retention, creates);
    }

    /** Refuses writes that lower the value to below this one. */
    public AtomicLongOptions withMinValue(long value) {
        return new AtomicLongOptions(initial, value, max, expiry, retention, creates);
    }

    /** Refuses writes that raise the value to above this one. */
    public AtomicLongOptions withMaxValue(long value) {
        return new AtomicLongOptions(initial, min, value, expiry, retention, creates);
    }

    /** Makes the counter expire this long after its creation, whatever is written meanwhile. */
    public AtomicLongOptions withExpireAfterCreate(Duration duration) {
        return new AtomicLongOptions(initial, min, max, Durations.checked("The expiry", duration), retention, creates);
    }

    /** Sets how long an idempotency key is remembered after its first use. */
    public AtomicLongOptions withKeyRetention(Duration duration) {
        return new AtomicLongOptions(
                initial, min, max, expiry, Durations.checked("The key retention", duration), creates);
    }

    /** Makes every call on an absent counter throw {@link CounterNotFoundException}, rather than create it. */
    public AtomicLongOptions mustExist() {
        return new AtomicLongOptions(initial, min, max, expiry, retention, false);
    }

    /** Returns the value at creation. */
    public long initialValue() {
        return initial;
    }

    /** Returns the lower bound. */
    public long minValue() {
        return min;
    }

    /** Returns the upper bound. */
    public long maxValue() {
        return max;
    }

    /** Returns how long the counter lives, if it expires. */
    public Optional<Duration> expireAfterCreate() {
        return Optional.ofNullable(expiry);
    }

    /** Returns how long an idempotency key is remembered. */
    public Duration keyRetention() {
        return retention;
    }

    /** Returns false after {@link #mustExist()}. */
    public boolean createsIfAbsent() {
        return creates;
    }
}
