package io.counters.upgrade;

import io.counters.core.DistributedCounters;
import java.time.Duration;

/** One namespace of one store. This also runs on the release's jars, so it may use only their API. */
record Place(String uri, String namespace) {
    static final Duration TIMEOUT = Duration.ofMinutes(2);

    DistributedCounters.Builder client(String site) {
        var builder =
                DistributedCounters.builder().uri(uri).namespace(namespace).timeout(TIMEOUT);
        return site.equals(Fleet.NO_SITE) ? builder : builder.site(site);
    }
}
