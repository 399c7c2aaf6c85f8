package io.counters;

import java.time.Duration;

/** The range of durations that options accept: stores keep whole milliseconds, and dates with four-digit years. */
final class Durations {
    private static final Duration SHORTEST = Duration.ofMillis(1);
    private static final Duration LONGEST = Duration.ofDays(36_500);

    private Durations() {}

    static Duration checked(String setting, Duration duration) {
        if (duration.compareTo(SHORTEST) < 0 || duration.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException(setting + " must be from 1 ms to 100 years, but is " + duration);
        }
        return Duration.ofMillis(duration.toMillis());
    }
}
