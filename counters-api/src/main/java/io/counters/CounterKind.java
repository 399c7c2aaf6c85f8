package io.counters;

/** The primitives. Each has its own names, so an atomic long and a latch can share one. */
public enum CounterKind {
    /** A {@link DistributedAtomicLong}. */
    ATOMIC_LONG,
    /** A {@link io.counters.ShardedCounter}. */
    SHARDED_COUNTER,
    /** An {@link IdSequence}. */
    ID_SEQUENCE,
    /** A {@link DistributedCountDownLatch} or a {@link DistributedCountUpDownLatch}. */
    LATCH,
    /** A {@link Stock}. */
    STOCK,
    /** A {@link Quota}. */
    QUOTA
}
