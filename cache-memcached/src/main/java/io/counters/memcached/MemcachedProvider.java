package io.counters.memcached;

import io.counters.spi.Cache;
import io.counters.spi.CacheProvider;
import io.counters.spi.StoreUri;

/** Opens {@code memcached://HOST:PORT[,...]}. It is public for {@link java.util.ServiceLoader} only. */
public final class MemcachedProvider implements CacheProvider {
    private static final int DEFAULT_PORT = 11211;

    /** Creates the provider. */
    public MemcachedProvider() {}

    @Override
    public String scheme() {
        return "memcached";
    }

    @Override
    public Cache open(StoreUri uri) {
        if (!uri.segments().isEmpty() || !uri.optionNames().isEmpty()) {
            throw new IllegalArgumentException("A memcached URI has hosts and no path, user or options, as in"
                    + " memcached://10.0.0.1:11211,10.0.0.2:11211");
        }
        return MemcachedCache.open(uri.hosts(DEFAULT_PORT).stream().distinct().toList());
    }
}
