package io.counters.stores;

import io.counters.spi.Store;
import io.counters.spi.StoreProvider;
import io.counters.spi.StoreUri;
import java.util.ServiceLoader;

/** Opens a store with no client around it. */
public final class Stores {
    private Stores() {}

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
