package io.counters;

import java.time.Instant;

/** A task's report of {@linkplain DistributedCountDownLatch#fail failure}. Immutable. */
public interface TaskFailure {
    /** Returns the task, exactly as it was given. */
    String task();

    /** Returns the reason, exactly as it was given. Escape it before it goes to a terminal or a log. */
    String reason();

    /** Returns when it was reported, by the reporter's clock. */
    Instant failedAt();
}
