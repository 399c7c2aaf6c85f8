package io.counters.spi;

import java.time.Duration;

/** The time by which one request to a store must end. Immutable. */
public final class Deadline {
    private final long nanoTime;

    private Deadline(long nanoTime) {
        this.nanoTime = nanoTime;
    }

    /** Returns a deadline this far from now. */
    public static Deadline after(Duration duration) {
        return new Deadline(System.nanoTime() + duration.toNanos());
    }

    /** Returns whether the time is up. */
    public boolean hasPassed() {
        return nanoTime - System.nanoTime() <= 0;
    }

    /** Returns the milliseconds left, but at least one, since many clients take zero to mean no limit. */
    public long remainingMillis() {
        return Math.max(1, (nanoTime - System.nanoTime()) / 1_000_000);
    }
}
