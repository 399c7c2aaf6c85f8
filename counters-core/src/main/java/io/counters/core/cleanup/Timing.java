package io.counters.core.cleanup;

import java.time.Duration;
import java.util.random.RandomGenerator;

/** The lengths of time that follow from the interval, in nanoseconds. */
record Timing(long interval) {
    private static final long SHORTEST_LEASE = Duration.ofSeconds(10).toNanos();

    /** A client that replaces another is silent for an interval, so this is well over one. */
    private static final int INTERVALS_A_STAMP_COUNTS = 6;

    /** Returns how long a lease stays unchanged before a rival takes it. It is short, so that brief clients get a turn. */
    long lease() {
        return Math.max(interval / 4, Math.min(interval, SHORTEST_LEASE));
    }

    long untilRenewal() {
        return lease() / 3;
    }

    /** Returns a rival's pause between looks. It is random, so that the holder does not always see the same one last. */
    long untilLook(RandomGenerator random) {
        return lease() / 2 + random.nextLong(lease() / 3);
    }

    long stampLife() {
        return INTERVALS_A_STAMP_COUNTS * interval;
    }
}
