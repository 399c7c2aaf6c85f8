package io.counters;

import java.util.Optional;

/**
 * How far a latch's work is. Immutable. Pending, succeeded and failed always add up to the total.
 *
 * <p>A count-down latch's split has room for its total and no more. A task reported after it has opened is left out,
 * except that on a sharded or XDC latch such a failure takes the place of a success.
 */
public interface LatchProgress {
    /** Returns the count that a count-down latch was created with, or the work that an up-down latch has had so far. */
    long total();

    /** Returns the count that is left. */
    long pending();

    /**
     * Returns how many tasks were counted down without failing. An anonymous count-down is a success on a count-down
     * latch, and leaves no trace on an up-down latch.
     */
    long succeeded();

    /** Returns how many tasks have {@linkplain DistributedCountDownLatch#fail failed}. */
    long failed();

    /** Returns the latest failure, if any. Between shards or sites, the reporters' clocks say which that is. */
    Optional<TaskFailure> lastFailure();
}
