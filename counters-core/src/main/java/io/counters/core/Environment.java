package io.counters.core;

import io.counters.core.config.DurationText;
import io.counters.core.config.ServiceLinks;
import io.counters.spi.StoreUri;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Reads a builder's settings from {@code COUNTERS_} variables. */
final class Environment {
    private static final String PREFIX = "COUNTERS_";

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
        String option = name.toLowerCase(Locale.ROOT).replace('_', '-');
        switch (name) {
            case "URI" -> builder.uri(value);
            case "NAMESPACE" -> builder.namespace(value);
            case "SITE" -> builder.site(value);
            case "TIMEOUT" -> builder.timeout(DurationText.parse(value));
            case "POLL_INTERVAL" -> builder.pollInterval(DurationText.parse(value));
            case "FAIL_FAST" -> builder.failFast(flag(option, value));
            case "CLEAN_UP_EVERY" ->
                DurationText.parseOrOff(value, DurationText::parse)
                        .ifPresentOrElse(builder::cleanUpEvery, builder::noCleanUp);
            case "CLEAN_UP_SHARED" -> builder.cleanUpShared(flag(option, value));
            case "CACHE" -> builder.cache(value);
            default -> {
                if (!ServiceLinks.includes(option)) {
                    builder.option(option, value);
                }
            }
        }
    }

    /** Reads it as a URI's option, so that the same words switch a setting and an option of the store. */
    private static boolean flag(String name, String value) {
        return StoreUri.parse("environment:").withOption(name, value).flag(name).orElseThrow();
    }
}
