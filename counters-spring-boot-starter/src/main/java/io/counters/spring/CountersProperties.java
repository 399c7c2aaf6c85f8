package io.counters.spring;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The {@code counters.*} properties. What is not set keeps the builder's default.
 *
 * @param uri URI of the store, such as etcd://127.0.0.1:2379. Not needed where the application has a Store bean.
 * @param namespace Namespace that keeps this application's names apart from others' on the store.
 * @param site Name of this data centre, for latches.
 * @param timeout Limit on each call, retries included. 10s unless set.
 * @param pollInterval Longest pause between a waiter's reads, on a store that cannot watch. 250ms unless set.
 * @param maxQueuedCalls Cap on the asynchronous calls under way. 65536 unless set.
 * @param cache URI of a shared cache for sums, such as memcached://127.0.0.1:11211.
 * @param tagMetersWithNames Whether to tag the timer of calls with each counter's name.
 * @param user User on the store.
 * @param password Password on the store.
 * @param passwordFile File that holds the password.
 * @param options Further options of the store, by their names in its URI, such as tls-ca.
 */
@ConfigurationProperties("counters")
record CountersProperties(
        @Nullable String uri,
        @Nullable String namespace,
        @Nullable String site,
        @Nullable Duration timeout,
        @Nullable Duration pollInterval,
        @Nullable Integer maxQueuedCalls,
        @Nullable String cache,
        @DefaultValue("false") boolean tagMetersWithNames,
        @Nullable String user,
        @Nullable String password,
        @Nullable String passwordFile,
        @DefaultValue Map<String, String> options) {
    /** The URI, the password and the options may all hold secrets. */
    @Override
    public String toString() {
        return "CountersProperties[namespace=" + namespace + ", site=" + site + "]";
    }
}
