package io.counters.core.latch;

import io.counters.core.write.Draft;
import java.util.Optional;
import java.util.stream.Stream;

/** What a latch records of a task. Each is a mark of its own, so that no mark ever has to change. */
enum Stage {
    STARTED("started/", 1),
    FINISHED("finished/", -1),
    FAILED("failed/", 0);

    private final String prefix;
    private final long delta;

    Stage(String prefix, long delta) {
        this.prefix = prefix;
        this.delta = delta;
    }

    String mark(String task) {
        return prefix + task;
    }

    /** Returns the task that a mark records at this stage, if it does. */
    Stream<String> task(String mark) {
        return mark.startsWith(prefix) ? Stream.of(mark.substring(prefix.length())) : Stream.empty();
    }

    boolean isRecorded(Draft draft, String task) {
        return draft.markedDelta(mark(task)).isPresent();
    }

    void record(Draft draft, String task, boolean counted) {
        draft.putMark(mark(task), counted ? delta : 0, Optional.empty());
    }
}
