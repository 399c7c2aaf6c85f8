package io.counters;

import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;

/**
 * The plan of a {@link Quota}: a fixed window, a token bucket or a calendar period. Immutable. A limit of zero refuses
 * everything.
 *
 * <p>It belongs to the handle, so it can change at any time, and what is in use stays in use. A window that has begun
 * is never cut short, and a bucket's new rate applies from the first grant under it that meets no rival of the old
 * rate. A token bucket cannot become a window or a calendar period, nor the reverse, until it is deleted or has
 * expired.
 */
public final class QuotaOptions {
    private static final Duration DEFAULT_RETENTION = Duration.ofMinutes(10);
    private static final int LONGEST_DAYS = 366;

    private sealed interface Period {}

    private record Window(Duration length) implements Period {}

    private record Refill(Duration time) implements Period {}

    private record Calendar(ChronoUnit unit, ZoneId zone) implements Period {}

    private final long limit;
    private final Period period;
    private final Duration retention;

    private QuotaOptions(long limit, Period period, Duration retention) {
        if (limit < 0) {
            throw new IllegalArgumentException("A quota's limit must not be negative, but is " + limit);
        }
        this.limit = limit;
        this.period = period;
        this.retention = retention;
    }

    /**
     * Allows {@code limit} in each window, of 1 ms to 366 days. Windows are counted from 1970 in UTC, so one of a minute
     * starts on the minute.
     */
    public static QuotaOptions perWindow(long limit, Duration window) {
        return new QuotaOptions(
                limit, new Window(Durations.checked("The window", window, LONGEST_DAYS)), DEFAULT_RETENTION);
    }

    /**
     * Allows bursts of up to {@code capacity}. The bucket starts full, and refills evenly in a time from 1 ms to 366
     * days. Each token's share of that time is rounded up to a whole nanosecond.
     *
     * @throws IllegalArgumentException also if that is more than one token a nanosecond
     */
    public static QuotaOptions tokenBucket(long capacity, Duration timeToRefillFromEmpty) {
        Duration time = Durations.checked("The time to refill", timeToRefillFromEmpty, LONGEST_DAYS);
        if (capacity > time.toNanos()) {
            throw new IllegalArgumentException("A token bucket refills at most one token a nanosecond, not " + capacity
                    + " in " + time + "; count in larger units");
        }
        return new QuotaOptions(capacity, new Refill(time), DEFAULT_RETENTION);
    }

    /**
     * Allows {@code limit} in each day or month of this zone, whatever daylight saving does to its length.
     *
     * @param unit {@link ChronoUnit#DAYS} or {@link ChronoUnit#MONTHS}
     */
    public static QuotaOptions perCalendar(long limit, ChronoUnit unit, ZoneId zone) {
        if (Objects.requireNonNull(unit, "unit") != ChronoUnit.DAYS && unit != ChronoUnit.MONTHS) {
            throw new IllegalArgumentException(
                    "A calendar quota counts DAYS or MONTHS, not " + unit.name() + "; use perWindow for other lengths");
        }
        return new QuotaOptions(limit, new Calendar(unit, Objects.requireNonNull(zone, "zone")), DEFAULT_RETENTION);
    }

    /** Sets how long an idempotency key is remembered after its first use. The default is 10 minutes. */
    public QuotaOptions withKeyRetention(Duration duration) {
        return new QuotaOptions(limit, period, Durations.checked("The key retention", duration));
    }

    /** Returns the limit of a window or a calendar period, or a token bucket's capacity. */
    public long limit() {
        return limit;
    }

    /** Returns the length of a fixed window, if this is one. */
    public Optional<Duration> window() {
        return period instanceof Window window ? Optional.of(window.length()) : Optional.empty();
    }

    /** Returns the time to refill from empty, if this is a token bucket. */
    public Optional<Duration> refillTime() {
        return period instanceof Refill refill ? Optional.of(refill.time()) : Optional.empty();
    }

    /** Returns the unit, if this follows the calendar. */
    public Optional<ChronoUnit> calendarUnit() {
        return period instanceof Calendar calendar ? Optional.of(calendar.unit()) : Optional.empty();
    }

    /** Returns the time zone, if this follows the calendar. */
    public Optional<ZoneId> zone() {
        return period instanceof Calendar calendar ? Optional.of(calendar.zone()) : Optional.empty();
    }

    /** Returns how long an idempotency key is remembered. */
    public Duration keyRetention() {
        return retention;
    }
}
