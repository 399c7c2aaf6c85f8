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

    /** Returns a time as it can be typed, in the largest unit that loses nothing. */
    static String exactly(long millis) {
        if (millis % 60_000 != 0) {
            return millis % 1_000 == 0 ? millis / 1_000 + "s" : millis + "ms";
        }
        long minutes = millis / 60_000;
        return minutes % 1_440 == 0 ? minutes / 1_440 + "d" : minutes % 60 == 0 ? minutes / 60 + "h" : minutes + "m";
    }

    static String age(Instant time) {
        return roughly(Math.max(0, Duration.between(time, Instant.now()).toSeconds()));
    }

    /** Returns the time to the second, and how far it is from now. */
    static String dated(Instant time) {
        long ahead = Duration.between(Instant.now(), time).toSeconds();
        return time.truncatedTo(ChronoUnit.SECONDS)
                + (ahead >= 0 ? " (in " + roughly(ahead) + ")" : " (" + age(time) + " ago)");
    }

    private static String roughly(long seconds) {
        if (seconds < 120) {
            return seconds + "s";
        }
        return seconds < 7_200
                ? seconds / 60 + "m"
                : seconds < 172_800 ? seconds / 3_600 + "h" : seconds / 86_400 + "d";
    }
}
