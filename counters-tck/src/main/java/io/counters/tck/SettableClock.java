package io.counters.tck;

import static java.util.Objects.requireNonNull;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.atomic.AtomicReference;

/** A clock that stands still until it is moved, for testing expiry and retention without waiting. Thread-safe. */
public final class SettableClock extends Clock {
    private final AtomicReference<Instant> now;
    private final ZoneId zone;

    private SettableClock(AtomicReference<Instant> now, ZoneId zone) {
        this.now = now;
        this.zone = zone;
    }

    /**
     * Returns a clock at the present millisecond, in UTC. Use this with a real store, whose own clean-up follows the
     * real time.
     */
    public static SettableClock startingNow() {
        return startingAt(Instant.now().truncatedTo(ChronoUnit.MILLIS));
    }

    /** Returns a clock at this instant, in UTC. */
    public static SettableClock startingAt(Instant instant) {
        return new SettableClock(new AtomicReference<>(requireNonNull(instant)), ZoneOffset.UTC);
    }

    /** Moves the clock by this much; backward if it is negative. */
    public void advance(Duration duration) {
        now.updateAndGet(instant -> instant.plus(duration));
    }

    /** Moves the clock to this instant. */
    public void set(Instant instant) {
        now.set(requireNonNull(instant));
    }

    @Override
    public Instant instant() {
        return requireNonNull(now.get());
    }

    @Override
    public ZoneId getZone() {
        return zone;
    }

    /** Returns a view in another zone, which moves together with this clock. */
    @Override
    public SettableClock withZone(ZoneId zone) {
        return new SettableClock(now, requireNonNull(zone));
    }
}
