package io.counters.core;

import io.counters.spi.Store;
import io.counters.spi.StoreProvider;
import io.counters.spi.StoreUri;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;

/** Shows what a backend would be given. */
public final class RecordingProvider implements StoreProvider {
    static final AtomicReference<StoreUri> LAST = new AtomicReference<>();

    @Override
    public String scheme() {
        return "recording";
    }

    @Override
    public Set<String> options() {
        return Set.of("user", "password", "tls-ca");
    }

    @Override
    public Store open(StoreUri uri) {
        LAST.set(uri);
        return new MemoryStore();
    }
}
