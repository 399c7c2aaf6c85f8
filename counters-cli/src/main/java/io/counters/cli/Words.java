package io.counters.cli;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** Writes constants and times as the commands show them. */
final class Words {
    private Words() {}

    /** Returns {@code read-only} for {@code READ_ONLY}. */
    static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static String age(Instant time) {
        long seconds = Math.max(0, Duration.between(time, Instant.now()).toSeconds());
        if (seconds < 120) {
            return seconds + "s";
        }
        return seconds < 7_200
                ? seconds / 60 + "m"
                : seconds < 172_800 ? seconds / 3_600 + "h" : seconds / 86_400 + "d";
    }

    static String dated(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS) + " (" + age(time) + " ago)";
    }
}
