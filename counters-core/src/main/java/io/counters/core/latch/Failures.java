package io.counters.core.latch;

import io.counters.TaskFailure;
import io.counters.core.text.Text;
import io.counters.core.write.Draft;
import io.counters.spi.Cell;
import io.counters.spi.StoredFormat;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;

/** How many tasks have failed, and the latest. Each cell that records tasks keeps both for its own, in attributes. */
record Failures(long count, Optional<TaskFailure> last) {
    private static final String COUNT = "failed";
    private static final String LAST = "last-failure";

    private record Failure(String task, String reason, Instant failedAt) implements TaskFailure {
        static TaskFailure parse(String text) {
            return StoredFormat.decode(() -> {
                String[] fields = text.split(" ", 3);
                int taskLength = Integer.parseInt(fields[1]);
                return new Failure(
                        fields[2].substring(0, taskLength),
                        fields[2].substring(taskLength),
                        Instant.ofEpochMilli(Long.parseLong(fields[0])));
            });
        }

        String text() {
            return failedAt.toEpochMilli() + " " + task.length() + " " + task + reason;
        }

        @Override
        public String toString() {
            return "task " + Text.quoted(task) + " failed at " + failedAt + ": " + Text.quoted(reason);
        }
    }

    /** Sums over these cells. */
    static Failures in(Collection<Cell> cells) {
        return new Failures(
                cells.stream().mapToLong(cell -> parse(cell.attribute(COUNT))).sum(),
                cells.stream()
                        .map(cell -> cell.attribute(LAST))
                        .filter(text -> !text.isEmpty())
                        .map(Failure::parse)
                        .max(Comparator.comparing(TaskFailure::failedAt)));
    }

    static boolean areIn(Cell cell) {
        return !cell.attribute(COUNT).isEmpty();
    }

    /** Counts one more in this cell, and returns its count. */
    static long add(Draft draft, String task, String reason) {
        long count = parse(draft.attribute(COUNT)) + 1;
        draft.setAttribute(COUNT, Long.toString(count));
        draft.setAttribute(LAST, new Failure(task, reason, draft.now()).text());
        return count;
    }

    private static long parse(String count) {
        return count.isEmpty() ? 0 : StoredFormat.decode(() -> Long.parseLong(count));
    }
}
