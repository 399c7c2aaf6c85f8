package io.counters.servers;

import io.counters.spi.Store;
import io.counters.spi.StoreProvider;
import io.counters.spi.StoreUri;
import java.util.ServiceLoader;

/** A store with no client around it, whose requests a test or benchmark wraps or makes itself. */
public final class BareStore {
    private BareStore() {}

    /** Opens a URI such as {@link Server#uri()} gives. Its backend must be on the class path. */
    public static Store open(String uri) {
        StoreUri parsed = StoreUri.parse(uri);
        return ServiceLoader.load(StoreProvider.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(provider -> provider.scheme().equals(parsed.scheme()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("No backend has the scheme " + parsed.scheme()))
                .open(parsed);
    }
}
