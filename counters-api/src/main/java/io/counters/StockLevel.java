package io.counters;

import java.time.Instant;
import java.util.Optional;

/** A {@link Stock} at one moment. Immutable. Its three amounts add up to what was put in, and none is negative. */
public interface StockLevel {
    /** Returns what a new hold can take. */
    long available();

    /** Returns the sum of the holds that have not ended. */
    long held();

    /** Returns the sum of the confirmed holds. A refund does not lower it, but puts more in. */
    long confirmed();

    /** Returns when the first of the present holds lapses, if anything is held. */
    Optional<Instant> nextLapseAt();
}
