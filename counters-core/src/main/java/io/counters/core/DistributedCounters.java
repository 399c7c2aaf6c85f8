package io.counters.core;

import io.counters.Counters;
import io.counters.LatchOptions;
import io.counters.core.store.Attempts;
import io.counters.core.text.Text;
import io.counters.spi.Cache;
import io.counters.spi.Store;
import io.counters.spi.StoreUri;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Opens {@link Counters} clients. The URI's scheme picks the store from the backends on the class path or module path.
 * Opening does no I/O: a store that is down shows in the first call.
 */
public final class DistributedCounters {
    private DistributedCounters() {}

    /**
     * Opens a client with the default settings.
     *
     * @throws IllegalArgumentException if the URI is malformed, or no backend has its scheme
     */
    public static Counters open(String uri) {
        return builder().uri(uri).build();
    }

    /** Opens a client as the {@linkplain Builder#fromEnvironment() environment} says. */
    public static Counters open() {
        return builder().fromEnvironment().build();
    }

    /** Returns a builder with the default settings and no store. */
    public static Builder builder() {
        return new Builder(new Settings());
    }

    /**
     * Collects a client's settings; of two for the same thing, the later holds. Not thread-safe. A value out of range
     * is an {@link IllegalArgumentException} at once.
     */
    public static final class Builder {
        private final Settings settings;
        private final Map<String, String> options = new LinkedHashMap<>();
        private @Nullable StoreUri uri;
        private @Nullable Store store;
        private @Nullable StoreUri cacheUri;
        private @Nullable Cache cache;

        Builder(Settings settings) {
            this.settings = settings;
        }

        /** Names the store, which the client then opens and closes. */
        public Builder uri(String uri) {
            this.uri = StoreUri.parse(uri);
            this.store = null;
            return this;
        }

        /** Sets one of the store's options, in place of the URI's. The value needs no escaping. */
        public Builder option(String name, String value) {
            String option = name.strip().toLowerCase(Locale.ROOT);
            options.put(option, option.equals("password") ? value : value.strip());
            return this;
        }

        /**
         * Takes {@code COUNTERS_URI}, {@code _NAMESPACE}, {@code _SITE}, {@code _TIMEOUT}, {@code _FAIL_FAST},
         * {@code _POLL_INTERVAL}, {@code _CLEAN_UP_EVERY}, {@code _CLEAN_UP_SHARED} and {@code _CACHE} where they are
         * set. Any other {@code COUNTERS_} variable is an {@link #option}, so that {@code COUNTERS_TLS_CA} sets
         * {@code tls-ca}.
         */
        public Builder fromEnvironment() {
            Environment.configure(this, System.getenv());
            return this;
        }

        /** Uses a store that the caller has made, may share between clients, and closes after them. */
        public Builder store(Store store) {
            this.store = Objects.requireNonNull(store, "store");
            this.uri = null;
            return this;
        }

        /** Keeps this application's names apart from others' on the store. Up to 64 bytes; "default" unless set. */
        public Builder namespace(String namespace) {
            settings.namespace = Text.checked("A namespace", namespace.strip(), 64);
            return this;
        }

        /**
         * Names this data centre. Latches belong to it, and the client's reads and sweeps repair only the counters that
         * it writes. Up to 64 bytes; "default" unless set.
         */
        public Builder site(String site) {
            settings.site = Optional.of(Text.site(site));
            return this;
        }

        /** Limits each call, retries included. From 1 ms to a day; 10 seconds unless set. */
        public Builder timeout(Duration perCall) {
            settings.timeout = Settings.checked("The timeout", perCall);
            return this;
        }

        /**
         * Has calls throw {@link io.counters.StoreUnavailableException} at once while the store is known to be
         * down, rather than try until their timeout. Calls that are under way,
         * waits on latches and the probe that finds the store again carry on. Off unless set.
         */
        public Builder failFast(boolean on) {
            settings.failFast = on;
            return this;
        }

        /** Sets the pause after a failed request, which doubles from {@code min} to {@code max}: 5 to 500 ms unless set. */
        public Builder backoff(Duration min, Duration max) {
            if (Settings.checked("The shortest backoff", min).compareTo(Settings.checked("The longest backoff", max))
                    >= 0) {
                throw new IllegalArgumentException("The shortest backoff must be less than the longest");
            }
            settings.backoff = Attempts.backoff(min, max);
            return this;
        }

        /** Sets the longest pause between a waiter's reads, on a store that cannot watch: 250 ms unless set. */
        public Builder pollInterval(Duration longest) {
            settings.pollInterval = Settings.checked("The poll interval", longest);
            return this;
        }

        /**
         * Sets how often background clean-up starts over. One client of a namespace and site at a time removes what
         * expired, or was orphaned, more than half this long ago, so keep that well above the clock skew and any
         * replication lag. A client does nothing for its first interval. From 100 ms to 30 days; 10 minutes unless set.
         */
        public Builder cleanUpEvery(Duration interval) {
            settings.cleanUpInterval = Optional.of(Settings.checkedCleanUpInterval(interval));
            return this;
        }

        /**
         * Keeps this client out of background clean-up: it removes nothing unasked, and its clock is no check on the
         * clients that do.
         */
        public Builder noCleanUp() {
            settings.cleanUpInterval = Optional.empty();
            return this;
        }

        /**
         * Has a client with a {@link #site} clean up counters and their keys, and not only its site's latches. Set it at
         * the one site that writes the counters: anywhere else it could take half-replicated work for leftovers. A client
         * with no site cleans them anyway.
         */
        public Builder cleanUpShared() {
            return cleanUpShared(true);
        }

        Builder cleanUpShared(boolean on) {
            settings.cleanUpShared = on;
            return this;
        }

        /** Sets the options of latches that are created without any. */
        public Builder latchDefaults(LatchOptions options) {
            settings.latchDefaults = Objects.requireNonNull(options, "options");
            return this;
        }

        /** Caps the asynchronous calls under way, beyond which starting one blocks: 16,384 unless set. */
        public Builder maxQueuedCalls(int calls) {
            if (calls < 1) {
                throw new IllegalArgumentException("The cap on queued calls must be at least 1, not " + calls);
            }
            settings.maxQueuedCalls = calls;
            return this;
        }

        /** Shares cached sums through the cache at this URI, in place of one in the process. */
        public Builder cache(String uri) {
            this.cacheUri = StoreUri.parse(uri);
            this.cache = null;
            return this;
        }

        /** Uses a cache that the caller has made and closes. */
        public Builder cache(Cache cache) {
            this.cache = Objects.requireNonNull(cache, "cache");
            this.cacheUri = null;
            return this;
        }

        /** Publishes the client's meters here. Unless set, there are none. */
        public Builder meterRegistry(MeterRegistry registry) {
            settings.registry = Objects.requireNonNull(registry, "registry");
            return this;
        }

        /** Tags the timer of calls with each counter's name, which is safe only where names are few. */
        public Builder tagMetersWithNames(boolean tag) {
            settings.tagNames = tag;
            return this;
        }

        /** Sets the clock for expiry, key retention and cache age. Timeouts use elapsed time instead. */
        public Builder clock(Clock clock) {
            settings.clock = Objects.requireNonNull(clock, "clock");
            return this;
        }

        /**
         * Returns a new client, without reaching the store.
         *
         * @throws IllegalStateException if no store is named
         * @throws IllegalArgumentException if no backend has the URI's scheme, or it does not know an option
         */
        public Counters build() {
            if (store != null) {
                if (!options.isEmpty()) {
                    throw new IllegalArgumentException("The options " + options.keySet()
                            + " need a URI; a store that is given ready-made has its own settings");
                }
                return build(store, () -> {});
            }
            if (uri == null) {
                throw new IllegalStateException(
                        "No store is named: give a URI such as sqlite:counters.db, or set COUNTERS_URI");
            }
            Store opened = Providers.store(uri, options);
            try {
                return build(opened, opened::close);
            } catch (RuntimeException e) {
                opened.close();
                throw e;
            }
        }

        private Counters build(Store target, Runnable closeStore) {
            if (cacheUri == null) {
                return Lifecycle.open(settings, target, Optional.ofNullable(cache), closeStore);
            }
            Cache opened = Providers.cache(cacheUri);
            return Lifecycle.open(settings, target, Optional.of(opened), () -> {
                try (opened) {
                    closeStore.run();
                }
            });
        }
    }
}
