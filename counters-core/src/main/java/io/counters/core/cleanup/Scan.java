package io.counters.core.cleanup;

import io.counters.spi.Cell;
import java.util.function.Predicate;

/** One of the listings that make up a pass over a namespace. */
sealed interface Scan {
    /** Returns what stands for it in the lease cell. */
    String name();

    String prefix();

    /**
     * Goes through the cells of one kind.
     *
     * @param suspects says from the listing alone whether a cell may have to go; it rejects a damaged one
     * @param removes decides on a suspect from a fresh read, and returns whether it removed it; it blocks
     * @param readsPerSuspect about how many records that reads
     */
    record OfCells(String name, String prefix, Predicate<Cell> suspects, Predicate<Cell> removes, int readsPerSuspect)
            implements Scan {}

    /** Has the store drop the marks that have expired or outlived their cell. */
    record OfMarks(String name, String prefix) implements Scan {}
}
