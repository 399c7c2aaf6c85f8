package io.counters;

/** What came of an {@linkplain DistributedAtomicLong#addOnce add with an idempotency key}. Immutable. */
public interface AddResult {
    /** Returns the value that the key's first add committed. */
    long value();

    /** Returns whether the key had been counted before, so that this call changed nothing. */
    boolean repeated();
}
