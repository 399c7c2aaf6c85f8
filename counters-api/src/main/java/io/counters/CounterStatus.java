package io.counters;

/** Whether a sharded counter takes adds. */
public enum CounterStatus {
    /** It does. A counter that does not exist yet is available too. */
    AVAILABLE,
    /** It can be read, and refuses adds until it is made writable again. */
    READ_ONLY,
    /** It reads as zero and refuses adds until its old shards are gone. */
    RESETTING,
    /** It reads as zero and refuses adds until it is gone. */
    DELETING
}
