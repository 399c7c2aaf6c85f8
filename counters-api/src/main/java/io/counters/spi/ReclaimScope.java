package io.counters.spi;

import java.util.Optional;

/**
 * Says which records {@link Store#reclaimWithin} may change. A replica can hold half of another site's work, such as
 * marks whose cell is still on its way, and whatever is changed there replicates back.
 */
@FunctionalInterface
public interface ReclaimScope {
    /** Covers every record. */
    ReclaimScope ALL = (key, cell) -> true;

    /**
     * Returns whether anything that is stored for this key may be changed or removed. It does no I/O.
     *
     * @param cell the cell that has the key now, of whichever epoch, or empty if there is none
     */
    boolean covers(String key, Optional<Cell> cell);

    /**
     * Returns whether what is left of this incarnation, which is not the key's cell, may be removed yet. The store asks
     * for each such leftover of a key that is covered. It does no I/O.
     */
    default boolean coversLeftovers(String key, long epoch) {
        return true;
    }
}
