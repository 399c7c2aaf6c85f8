package io.counters.core.latch;

import io.counters.LatchProgress;
import io.counters.TaskFailure;
import java.util.Optional;

/** A latch's work at one time. */
record Split(long pending, long succeeded, long failed, Optional<TaskFailure> lastFailure) implements LatchProgress {
    @Override
    public long total() {
        return pending + succeeded + failed;
    }
}
