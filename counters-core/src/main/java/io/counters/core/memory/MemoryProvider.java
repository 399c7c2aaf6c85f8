package io.counters.core.memory;

import io.counters.core.MemoryStore;
import io.counters.spi.Store;
import io.counters.spi.StoreProvider;
import io.counters.spi.StoreUri;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Opens {@code memory:}, which is private to its client, and {@code memory:NAME}, which the whole JVM shares. */
public final class MemoryProvider implements StoreProvider {
    private static final Map<String, MemoryStore> SHARED = new ConcurrentHashMap<>();

    @Override
    public String scheme() {
        return "memory";
    }

    @Override
    public Set<String> options() {
        return Set.of();
    }

    @Override
    public Store open(StoreUri uri) {
        String name = Stream.concat(Stream.of(uri.authority()), uri.segments().stream())
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("/"));
        return name.isEmpty() ? new MemoryStore() : SHARED.computeIfAbsent(name, key -> new MemoryStore());
    }
}
