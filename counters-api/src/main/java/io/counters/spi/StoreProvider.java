package io.counters.spi;

import java.util.Set;

/** Opens the stores of one URI scheme. Found through {@link java.util.ServiceLoader}. */
public interface StoreProvider {
    /** Returns the scheme, in lower case. */
    String scheme();

    /**
     * Returns the names of the options that it takes; any other is refused before {@link #open}. Where these include
     * {@code password}, users can also give {@code password-file}, which arrives here as {@code password}.
     */
    Set<String> options();

    /**
     * Returns a store that connects at its first request, and again after any failure to connect.
     *
     * @throws IllegalArgumentException if the URI makes no sense for this store
     */
    Store open(StoreUri uri);
}
