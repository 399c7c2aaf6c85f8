package io.counters;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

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

    /**
     * Returns {@link LatchProgress#succeeded()}. It is empty for an up-down latch, where it takes a read of every task,
     * which {@link DistributedCountDownLatch#progress()} makes.
     */
    OptionalLong succeeded();

    /** Returns {@link LatchProgress#failed()}. */
    long failed();

    /** Returns {@link LatchProgress#lastFailure()}. */
    Optional<TaskFailure> lastFailure();

    /** Returns how many tasks may fail without aborting the latch, if there is a limit. */
    OptionalLong maxFailures();

    /** Returns the number of shards, which is 1 for a latch that is not sharded. */
    int shards();

    /** Returns where the final step stands. */
    StepState stepState();

    /** Returns how many times a runner has taken the final step on. */
    long stepRuns();

    /** Returns the final step's lease. */
    Duration stepLease();

    /** Returns when the latch was created. */
    Instant createdAt();

    /** Returns when the latch was last written, or else created. */
    Instant lastProgressAt();

    /**
     * As {@link #lastProgressAt()}, but on a count-down latch it stands still once the final step has begun. The tasks
     * that have reported, over the time from {@link #createdAt()} to this, give the job's mean rate.
     */
    Instant lastReportAt();

    /** Returns when the latch expires unless it is written again. */
    Optional<Instant> expiresAt();

    /** Returns why the latch was aborted, if it was. */
    Optional<String> abortReason();
}
