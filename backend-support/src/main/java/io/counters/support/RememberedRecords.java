package io.counters.support;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.counters.spi.CellRecord;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Function;

/**
 * What a store that compares and swaps last saw of its cells, which saves a read before a change. Write from a
 * remembered record, since the swap checks it, but never answer from one.
 */
public final class RememberedRecords {
    private RememberedRecords() {}

    /**
     * Returns a map by cell key that drops little-used entries to stay within about this much heap. It has no thread.
     *
     * @param recordOf finds the record in an entry, which also holds the store's version of it
     */
    public static <V> ConcurrentMap<String, V> newMap(long mostBytes, Function<V, CellRecord> recordOf) {
        return Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(mostBytes)
                .<String, V>weigher((key, entry) -> heapBytes(recordOf.apply(entry)))
                .build()
                .asMap();
    }

    private static int heapBytes(CellRecord stored) {
        int bytes = 700
                + 2 * stored.cell().key().length()
                + 120 * stored.receipts().byWriter().size();
        for (String text : stored.cell().attributes().values()) {
            bytes += 100 + 2 * text.length();
        }
        return bytes;
    }
}
