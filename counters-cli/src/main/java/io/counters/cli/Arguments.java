package io.counters.cli;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Reads numbers and times as people type them. */
final class Arguments {
    private static final Pattern TIME = Pattern.compile("([0-9]{1,9}) *([a-z]*)");
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "ms", ChronoUnit.MILLIS,
            "", ChronoUnit.SECONDS,
            "s", ChronoUnit.SECONDS,
            "m", ChronoUnit.MINUTES,
            "min", ChronoUnit.MINUTES,
            "h", ChronoUnit.HOURS,
            "d", ChronoUnit.DAYS);

    private Arguments() {}

    static long number(String text) {
        try {
            return Long.parseLong(text.strip());
        } catch (NumberFormatException e) {
            throw new TypeConversionException("'" + text + "' is not a whole number that fits 64 bits, such as -1500");
        }
    }

    static Duration duration(String text) {
        Matcher time = TIME.matcher(text.strip().toLowerCase(Locale.ROOT));
        ChronoUnit unit = time.matches() ? UNITS.get(time.group(2)) : null;
        if (unit == null) {
            throw new TypeConversionException("'" + text + "' is not a time such as 500ms, 30s, 5m, 2h or 7d");
        }
        return Duration.of(Long.parseLong(time.group(1)), unit);
    }
}
