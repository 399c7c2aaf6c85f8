package io.counters;

/** Unique positive ids, reserved from the store a block at a time. Thread-safe. */
public interface IdSequence {
    /**
     * Returns an id that no other call, in any process, gets. There are gaps, and ids are not ordered between
     * processes. Costs one round trip per block.
     *
     * @throws CounterOutOfRangeException if the range of {@code long} has no room for another block
     */
    long next();
}
