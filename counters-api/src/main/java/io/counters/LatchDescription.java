package io.counters;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** A latch as one site saw it at one time. Immutable. Times come from the writers' clocks. */
public interface LatchDescription {
    /** Returns the latch's name. */
    String name();

    /** Returns how far the latch reaches. */
    LatchLevel level();

    /** Returns whether the latch can be counted up. */
    boolean isUpDown();

    /** Returns the count that it was created with. */
    long initialCount();

    /** Returns the count that is left. */
    long count();

    /**
     * Returns each site's share of the count: its count-ups less its count-downs, plus the initial count at the site
     * that created the latch. A share can be negative, and a task reported at two sites shows in both.
     */
    Map<String, Long> countPerSite();

    /** Returns when the latch was created. */
    Instant createdAt();

    /** Returns when the latch was last written, or else created. */
    Instant lastProgressAt();

    /** Returns when the latch expires unless it is written again. */
    Optional<Instant> expiresAt();

    /** Returns why the latch was aborted, if it was. */
    Optional<String> abortReason();
}
