package io.counters.core.sharded;

import io.counters.spi.Cell;

/** What a sweep needs to know of a sharded counter's cells. Each method rejects a head that is damaged. */
public final class Generations {
    private Generations() {}

    /** Returns whether a reset or a deletion is under way, or was abandoned. */
    public static boolean isClearing(Cell head) {
        return Head.of(head).isClearing();
    }

    /** Returns whether the shard is of the head's generation, and that generation is not over. */
    public static boolean counts(Cell shard, Cell head) {
        return Head.of(head).owns(shard) && !isClearing(head);
    }
}
