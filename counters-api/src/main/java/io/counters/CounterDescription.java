package io.counters;

import java.time.Instant;
import java.util.Optional;

/** A counter of any kind at one time. Immutable. Times come from the writers' clocks. */
public interface CounterDescription {
    /**
     * Returns an atomic long's value, a sharded counter's sum, the highest id that a sequence has reserved, the count
     * that a latch has left, what a stock has available, or how much of a quota is in use.
     */
    long value();

    /** Returns when it was created. */
    Instant createdAt();

    /** Returns when it was last written, or else created. */
    Instant updatedAt();

    /** Returns when it expires, if it does. */
    Optional<Instant> expiresAt();
}
