package io.counters.core.config;

import io.counters.core.text.Text;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people type them. */
public final class DurationText {
    private static final Pattern DURATION = Pattern.compile("([0-9]{1,9}(?:\\.[0-9]{1,3})?)\\s*([a-z]*)");
    private static final Map<String, Long> MILLIS_PER_UNIT =
            Map.of("ms", 1L, "", 1_000L, "s", 1_000L, "m", 60_000L, "min", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

    private DurationText() {}

    /**
     * Reads a number with up to three decimals and one of the units ms, s, m or min, h and d, in any case, to the
     * nearest millisecond. A bare number is seconds.
     *
     * @throws IllegalArgumentException if the text is anything else
     */
    public static Duration parse(String text) {
        Matcher duration = DURATION.matcher(text.strip().toLowerCase(Locale.ROOT));
        Long unit = duration.matches() ? MILLIS_PER_UNIT.get(duration.group(2)) : null;
        if (unit == null) {
            throw new IllegalArgumentException(
                    Text.quoted(text) + " is not a number and a unit, such as 500ms, 1.5s, 5m, 2h or 7d");
        }
        BigDecimal millis = new BigDecimal(duration.group(1)).multiply(BigDecimal.valueOf(unit));
        return Duration.ofMillis(millis.setScale(0, RoundingMode.HALF_UP).longValueExact());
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
