package io.counters.core.config;

import io.counters.core.text.Text;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people type them. */
public final class DurationText {
    private static final Pattern DURATION = Pattern.compile("([0-9]{1,9}(?:\\.[0-9]{1,3})?)\\s*([a-z]*)");

    private DurationText() {}

    /**
     * Reads a number with up to three decimals and one of the units ms, s, m, h and d, or its name, in any case, to the
     * nearest millisecond. A bare number is seconds.
     *
     * @throws IllegalArgumentException if the text is anything else
     */
    public static Duration parse(String text) {
        Matcher duration = DURATION.matcher(text.strip().toLowerCase(Locale.ROOT));
        Optional<TimeUnit> unit = duration.matches() ? unit(duration.group(2)) : Optional.empty();
        if (unit.isEmpty()) {
            throw new IllegalArgumentException(
                    Text.quoted(text) + " is not a number and a unit, such as 500ms, 1.5s, 5m, 2h or 7d");
        }
        BigDecimal millis = new BigDecimal(duration.group(1))
                .multiply(BigDecimal.valueOf(unit.get().toMillis(1)));
        return Duration.ofMillis(millis.setScale(0, RoundingMode.HALF_UP).longValueExact());
    }

    private static Optional<TimeUnit> unit(String word) {
        return switch (word) {
            case "ms", "millis", "millisecond", "milliseconds" -> Optional.of(TimeUnit.MILLISECONDS);
            case "", "s", "sec", "secs", "second", "seconds" -> Optional.of(TimeUnit.SECONDS);
            case "m", "min", "mins", "minute", "minutes" -> Optional.of(TimeUnit.MINUTES);
            case "h", "hr", "hrs", "hour", "hours" -> Optional.of(TimeUnit.HOURS);
            case "d", "day", "days" -> Optional.of(TimeUnit.DAYS);
            default -> Optional.empty();
        };
    }

    /**
     * Returns nothing for {@code off} in any case, or for {@code false}, which is what YAML makes of it.
     *
     * @throws IllegalArgumentException if the text is anything else that {@code parser} refuses
     */
    public static Optional<Duration> parseOrOff(String text, Function<String, Duration> parser) {
        if (text.strip().equalsIgnoreCase("off") || text.strip().equalsIgnoreCase("false")) {
            return Optional.empty();
        }
        try {
            return Optional.of(parser.apply(text));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(e.getMessage() + ", nor is it off", e);
        }
    }
}
