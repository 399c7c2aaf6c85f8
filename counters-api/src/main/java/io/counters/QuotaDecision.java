package io.counters;

import java.time.Duration;
import java.util.Optional;

/** A {@link Quota}'s answer to one request. Immutable. */
public interface QuotaDecision {
    /** Returns whether the amount was taken, by this call or by an earlier one with its key. */
    boolean allowed();

    /** Returns what was left afterward, which is never negative. */
    long remaining();

    /**
     * Returns how long a refused request must wait before it can succeed, if others take nothing meanwhile. It is empty
     * if the request was allowed, or is larger than the limit and so never will be.
     */
    Optional<Duration> retryAfter();
}
