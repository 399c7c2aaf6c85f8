package io.counters.core;

import io.counters.core.call.Text;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a builder's settings from {@code COUNTERS_} variables. */
final class Environment {
    private static final String PREFIX = "COUNTERS_";

    /** Kubernetes sets these in every pod of a namespace that has a service whose name starts with "counters". */
    private static final Pattern SERVICE_LINK =
            Pattern.compile("(.*_)?(SERVICE_HOST|SERVICE_PORT(_.*)?|PORT(_\\d.*)?)");

    private static final Pattern DURATION = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,3})?)\\s*(ms|s|m)");

    private Environment() {}

    static void configure(DistributedCounters.Builder builder, Map<String, String> variables) {
        new TreeMap<>(variables).forEach((variable, value) -> {
            if (variable.startsWith(PREFIX) && !value.isBlank()) {
                try {
                    set(builder, variable.substring(PREFIX.length()), value);
                } catch (IllegalArgumentException e) {
                    throw new IllegalArgumentException(variable + ": " + e.getMessage(), e);
                }
            }
        });
    }

    private static void set(DistributedCounters.Builder builder, String name, String value) {
        switch (name) {
            case "URI" -> builder.uri(value);
            case "NAMESPACE" -> builder.namespace(value);
            case "SITE" -> builder.site(value);
            case "TIMEOUT" -> builder.timeout(duration(value));
            case "POLL_INTERVAL" -> builder.pollInterval(duration(value));
            case "CACHE" -> builder.cache(value);
            default -> {
                if (!SERVICE_LINK.matcher(name).matches()) {
                    builder.option(name.replace('_', '-'), value);
                }
            }
        }
    }

    private static Duration duration(String text) {
        String tidy = text.strip().toLowerCase(Locale.ROOT);
        Matcher duration = DURATION.matcher(tidy);
        if (!duration.matches()) {
            throw new IllegalArgumentException(
                    Text.quoted(text) + " is not a number and a unit, as in 500ms, 10s or 2m");
        }
        long unit = switch (duration.group(2)) {
            case "ms" -> 1;
            case "s" -> 1_000;
            default -> 60_000;
        };
        return Duration.ofMillis(Math.round(Double.parseDouble(duration.group(1)) * unit));
    }
}
