package io.counters.spi;

/** Opens the caches of one URI scheme. Found through {@link java.util.ServiceLoader}. */
public interface CacheProvider {
    /** Returns the scheme, in lower case. */
    String scheme();

    /**
     * Returns a cache that connects in the background, and again after any failure.
     *
     * @throws IllegalArgumentException if the URI makes no sense for this cache
     */
    Cache open(StoreUri uri);
}
