package io.counters.cli;

import io.counters.core.config.DurationText;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Reads numbers, times, zones and file names as people type them. */
final class Arguments {
    private static final Pattern URI = Pattern.compile("(?is)\\s*((jdbc:)?sqlite:|[a-z][a-z0-9+.-]*://|.*password=).*");

    private Arguments() {}

    /** A URI in the place of a backup's name is not repeated, since it may hold a password. */
    static Path file(String text) {
        if (URI.matcher(text).matches()) {
            throw new Failure(
                    Exit.USAGE, "FILE is a path, not a URI; from store to store, use 'counters copy --to URI'");
        }
        if (text.isBlank() || text.equals("-") || text.endsWith("/")) {
            throw new Failure(Exit.USAGE, "FILE must be the name of a file, as in shop.db, not '" + text + "'");
        }
        return Path.of(text).toAbsolutePath();
    }

    static long number(String text) {
        try {
            return Long.parseLong(text.strip());
        } catch (NumberFormatException e) {
            throw new TypeConversionException("'" + text + "' is not a whole number that fits 64 bits, such as -1500");
        }
    }

    static int smallNumber(String text) {
        try {
            return Integer.parseInt(text.strip());
        } catch (NumberFormatException e) {
            throw new TypeConversionException("'" + text + "' is not a whole number that fits 32 bits, such as 16");
        }
    }

    static Duration duration(String text) {
        try {
            return DurationText.parse(text);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }

    static ChronoUnit calendarUnit(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "d", "day", "days", "daily" -> ChronoUnit.DAYS;
            case "month", "months", "monthly" -> ChronoUnit.MONTHS;
            default ->
                throw new TypeConversionException("'" + text + "' is not day or month; for other lengths use --window");
        };
    }

    /** Takes a region in any case, with a space for its underscore, or an offset. */
    static ZoneId zone(String text) {
        String id = text.strip().replaceAll("\\s+", "_");
        // ZoneId takes +5 and +05:30, but not +5:30.
        String offset = text.replaceAll("\\s", "").toUpperCase(Locale.ROOT).replaceFirst("(?<=[+-])(?=\\d:)", "0");
        try {
            return ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                    .filter(id::equalsIgnoreCase)
                    .findAny()
                    .orElse(offset));
        } catch (DateTimeException e) {
            throw new TypeConversionException("'" + text + "' is not a time zone, such as Europe/Paris, UTC or +05:30");
        }
    }
}
