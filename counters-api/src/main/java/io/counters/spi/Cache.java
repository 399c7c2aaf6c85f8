package io.counters.spi;

import java.time.Duration;
import java.util.Map;
import java.util.Set;

/**
 * Holds shard values for {@link io.counters.ShardedCounter#cachedSum()}. Thread-safe. It may lose any entry at any
 * time. Keys are any text of up to a few thousand bytes; values are ASCII, of up to 250 KB. A method that throws
 * counts as a miss.
 */
public interface Cache extends AutoCloseable {
    /** Returns the entries that it has, by the deadline. */
    Map<String, String> get(Set<String> keys, Deadline deadline);

    /** Stores an entry that is of no use after {@code lifetime}. It is on the write path, so it must not wait. */
    void put(String key, String value, Duration lifetime);

    /** Drops an entry, without waiting. */
    void remove(String key);

    /** Ends the cache's threads and connections. */
    @Override
    void close();
}
