package io.counters.spring;

import io.counters.core.DistributedCounters;
import io.counters.core.config.DurationText;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationStyle;

/**
 * The client's settings among the {@code counters.*} properties; the others are {@link StoreOptions}. What is not set
 * keeps the builder's default.
 *
 * @param uri URI of the store, such as etcd://127.0.0.1:2379. Not needed where the application has a Store bean.
 * @param useDataSource Whether to keep the counters in the application's own DataSource, of PostgreSQL, in place of a URI.
 * @param namespace Namespace that keeps this application's names apart from others' on the store.
 * @param site Name of this data centre, where the store is replicated between several.
 * @param timeout Limit on each call, retries included. 10s unless set.
 * @param failFast Whether calls throw at once while the store is known to be down.
 * @param pollInterval Longest pause between a waiter's reads, on a store that cannot watch. 250ms unless set.
 * @param cleanUpEvery Interval of background clean-up, or off. 10m unless set.
 * @param cleanUpShared Whether a client with a site cleans up counters too. Set it at the one site that writes them.
 * @param maxQueuedCalls Cap on the asynchronous calls under way. 16384 unless set.
 * @param cache URI of a shared cache for sums, such as memcached://127.0.0.1:11211.
 * @param tagMetersWithNames Whether to tag the timer of calls with each counter's name.
 */
@ConfigurationProperties("counters")
record CountersProperties(
        @Nullable String uri,
        @DefaultValue("false") boolean useDataSource,
        @Nullable String namespace,
        @Nullable String site,
        @Nullable String timeout,
        @DefaultValue("false") boolean failFast,
        @Nullable String pollInterval,
        @Nullable String cleanUpEvery,
        @DefaultValue("false") boolean cleanUpShared,
        @Nullable Integer maxQueuedCalls,
        @Nullable String cache,
        @DefaultValue("false") boolean tagMetersWithNames) {
    static final List<String> NAMES = List.of(
            "uri",
            "use-data-source",
            "namespace",
            "site",
            "timeout",
            "fail-fast",
            "poll-interval",
            "clean-up-every",
            "clean-up-shared",
            "max-queued-calls",
            "cache",
            "tag-meters-with-names");

    boolean hasUri() {
        return uri != null && !uri.isBlank();
    }

    void configure(DistributedCounters.Builder builder) {
        set("uri", uri, builder::uri);
        set("namespace", namespace, builder::namespace);
        set("site", site, builder::site);
        set("timeout", timeout, text -> builder.timeout(duration(text)));
        set("poll-interval", pollInterval, text -> builder.pollInterval(duration(text)));
        set(
                "clean-up-every",
                cleanUpEvery,
                text -> DurationText.parseOrOff(text, CountersProperties::duration)
                        .ifPresentOrElse(builder::cleanUpEvery, builder::noCleanUp));
        if (cleanUpShared) {
            builder.cleanUpShared();
        }
        set("cache", cache, builder::cache);
        Optional.ofNullable(maxQueuedCalls).ifPresent(builder::maxQueuedCalls);
        builder.failFast(failFast);
        builder.tagMetersWithNames(tagMetersWithNames);
    }

    private static void set(String name, @Nullable String value, Consumer<String> setter) {
        if (value != null && !value.isBlank()) {
            try {
                setter.accept(value);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("counters." + name + ": " + e.getMessage(), e);
            }
        }
    }

    /** Spring's reading comes first, so that a bare number is milliseconds, as in an application's other properties. */
    private static Duration duration(String text) {
        try {
            return DurationStyle.detectAndParse(text.strip());
        } catch (IllegalArgumentException notSprings) {
            return DurationText.parse(text);
        }
    }

    /** The URIs may hold secrets. */
    @Override
    public String toString() {
        return "CountersProperties[namespace=" + namespace + ", site=" + site + "]";
    }
}
