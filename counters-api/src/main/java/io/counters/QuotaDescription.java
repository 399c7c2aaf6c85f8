package io.counters;

import java.time.Instant;
import java.util.Optional;

/** A {@link Quota} at one time, under the plan of a recent grant. Immutable. Its value is the amount in use. */
public interface QuotaDescription extends CounterDescription {
    /** Returns that plan. A handle may have another, since the limit belongs to the handle. */
    QuotaOptions options();

    /** Returns the most that could be taken. */
    long remaining();

    /** Returns when the whole limit is free again, unless it is free already. */
    Optional<Instant> fullAt();
}
