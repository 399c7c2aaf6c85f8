package io.counters.cli;

import io.counters.core.config.DurationText;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Reads numbers, times and file names as people type them. */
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
}
