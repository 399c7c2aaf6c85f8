package io.counters.core;

import io.counters.core.config.DurationText;
import io.counters.core.text.Text;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Reads a builder's settings from {@code COUNTERS_} variables. */
final class Environment {
    private static final String PREFIX = "COUNTERS_";

    /** Kubernetes sets these in every pod of a namespace that has a service whose name starts with "counters". */
    private static final Pattern SERVICE_LINK =
            Pattern.compile("(.*_)?(SERVICE_HOST|SERVICE_PORT(_.*)?|PORT(_\\d.*)?)");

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
            case "TIMEOUT" -> builder.timeout(DurationText.parse(value));
            case "POLL_INTERVAL" -> builder.pollInterval(DurationText.parse(value));
            case "FAIL_FAST" -> builder.failFast(flag(value));
            case "CLEAN_UP_EVERY" ->
                DurationText.parseOrOff(value, DurationText::parse)
                        .ifPresentOrElse(builder::cleanUpEvery, builder::noCleanUp);
            case "CLEAN_UP_SHARED" -> builder.cleanUpShared(flag(value));
            case "CACHE" -> builder.cache(value);
            default -> {
                if (!SERVICE_LINK.matcher(name).matches()) {
                    builder.option(name.replace('_', '-'), value);
                }
            }
        }
    }

    private static boolean flag(String value) {
        return switch (value.strip().toLowerCase(Locale.ROOT)) {
            case "true", "on", "yes", "1" -> true;
            case "false", "off", "no", "0" -> false;
            default -> throw new IllegalArgumentException("it must be true or false, not " + Text.quoted(value));
        };
    }
}
