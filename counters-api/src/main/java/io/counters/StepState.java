package io.counters;

/** Where a latch's {@linkplain DistributedCountDownLatch#runOnceIfOpen(Runnable) final step} stands. */
public enum StepState {
    /** Nobody has begun it. */
    NOT_STARTED,
    /** A runner holds it. If that one has died, the next caller takes over after a lease. */
    RUNNING,
    /** Its last runner threw or was interrupted, and gave it up. The next caller runs it at once. */
    FAILED,
    /** It has run to its end, and never begins again. */
    COMPLETED
}
