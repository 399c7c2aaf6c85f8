package io.counters.stores;

import io.counters.core.DistributedCounters;
import io.counters.spi.Store;
import io.counters.spi.StoreProvider;
import io.counters.spi.StoreUri;
import java.time.Duration;
import java.util.ServiceLoader;

/** Opens stores and their clients. */
public final class Stores {
    private Stores() {}

    /** Returns a builder whose calls outlast a busy machine, and the creation of HBase's table. */
    public static DistributedCounters.Builder patientClient() {
        return DistributedCounters.builder().timeout(Duration.ofMinutes(2));
    }

    /** Opens a store with no client around it. */
    public static Store open(String uri) {
        StoreUri parsed = StoreUri.parse(uri);
        return ServiceLoader.load(StoreProvider.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(provider -> provider.scheme().equals(parsed.scheme()))
                .findFirst()
                .orElseThrow()
                .open(parsed);
    }
}
