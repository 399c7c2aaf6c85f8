package io.counters.core.latch;

import io.counters.core.call.Call;
import io.counters.core.write.Draft;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Distinct tasks that have ended, all in one way.
 *
 * @param failure why they failed, unless they succeeded
 */
record Report(List<String> tasks, Optional<String> failure) {
    /** The most tasks for one change. Each takes two of its marks on an up-down latch. */
    static final int GROUP = 50;

    static Report success(List<String> tasks) {
        return new Report(tasks, Optional.empty());
    }

    static Report failure(String task, String reason) {
        return new Report(List.of(task), Optional.of(reason));
    }

    /** Returns the same report for some of its tasks. */
    Report of(List<String> some) {
        return new Report(some, failure);
    }

    /** Returns the marks that recording it may write. */
    List<String> marks() {
        Stream<Stage> stages =
                failure.isPresent() ? Stream.of(Stage.FINISHED, Stage.FAILED) : Stream.of(Stage.FINISHED);
        return stages.flatMap(stage -> tasks.stream().map(stage::mark)).toList();
    }

    /** Returns the tasks that the cell has no report of. */
    List<String> newIn(Draft draft) {
        return tasks.stream()
                .filter(task -> !Stage.FINISHED.isRecorded(draft, task))
                .toList();
    }

    /** A failed task gets the ordinary mark too, which is the one that decides, and that the first release knows. */
    void mark(Draft draft, String task, boolean counted) {
        Stage.FINISHED.record(draft, task, counted);
        if (failure.isPresent()) {
            Stage.FAILED.record(draft, task, counted);
        }
    }

    /** Records the new tasks in a cell whose value is the number of its reports, and returns them. */
    List<String> addTo(Draft draft, Call call) {
        List<String> added = newIn(draft);
        for (String task : added) {
            Latch.add(draft, call, 1);
            mark(draft, task, true);
            failure.ifPresent(reason -> Failures.add(draft, task, reason));
        }
        return added;
    }
}
