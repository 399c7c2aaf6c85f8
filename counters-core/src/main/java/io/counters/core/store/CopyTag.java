package io.counters.core.store;

import io.counters.spi.Cell;

/**
 * How a copy marks, in its target, the cell that stands for a counter: its only cell, or its head. Until the copy is
 * done the counter is incomplete, and may look expired, so clean-up leaves it alone.
 */
public final class CopyTag {
    public static final String ATTRIBUTE = "copy";
    public static final String STARTED = "started";
    public static final String DONE = "done";

    private CopyTag() {}

    public static boolean isBeingCopied(Cell cell) {
        return cell.attribute(ATTRIBUTE).equals(STARTED);
    }
}
