package io.counters;

import java.time.Duration;

/** The range of durations that options accept: stores keep whole milliseconds, and dates with four-digit years. */
final class Durations {
    private static final Duration SHORTEST = Duration.ofMillis(1);
    private static final Duration LONGEST = Duration.ofDays(36_500);

    private Durations() {}

    static Duration checked(String setting, Duration duration) {
        return checked(setting, duration, LONGEST, "100 years");
    }

    static Duration checked(String setting, Duration duration, int longestDays) {
        return checked(setting, duration, Duration.ofDays(longestDays), longestDays + " days");
    }

    private static Duration checked(String setting, Duration duration, Duration longest, String inWords) {
        if (duration.compareTo(SHORTEST) < 0 || duration.compareTo(longest) > 0) {
            throw new IllegalArgumentException(setting + " must be from 1 ms to " + inWords + ", but is " + duration);
        }
        return Duration.ofMillis(duration.toMillis());
    }
}
