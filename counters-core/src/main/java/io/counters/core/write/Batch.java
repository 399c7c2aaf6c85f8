package io.counters.core.write;

import io.counters.spi.Snapshot;
import io.counters.spi.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The operations of a queue's next change. One thread uses it at a time. */
final class Batch {
    private final List<QueuedOperation<?>> operations = new ArrayList<>();
    private final Set<String> marks = new LinkedHashSet<>();

    private long deadline;
    private Duration timeout = Duration.ZERO;

    /** Takes the operation if it fits. */
    boolean take(QueuedOperation<?> queued) {
        List<String> wanted = queued.operation().marks();
        if (marks.size() + wanted.size() > Store.MAX_MARKS) {
            return false;
        }
        if (operations.isEmpty() || queued.call().deadline() - deadline > 0) {
            deadline = queued.call().deadline();
            timeout = queued.call().timeout();
        }
        operations.add(queued);
        marks.addAll(wanted);
        return true;
    }

    /** Fails the operations whose calls are over, and returns whether any are left. */
    boolean hasOperations(long nanoTime) {
        drop(queued -> {
            boolean over = queued.call().isOver(nanoTime);
            if (over) {
                queued.fail(queued.call().timedOut());
            }
            return over;
        });
        return !operations.isEmpty();
    }

    void drop(Predicate<QueuedOperation<?>> done) {
        if (operations.removeIf(done)) {
            List<QueuedOperation<?>> rest = List.copyOf(operations);
            clear();
            rest.forEach(this::take);
        }
    }

    /** Returns the last operation's deadline: one caller's running out of time must not cut another's request short. */
    long deadline() {
        return deadline;
    }

    /** Returns the timeout that goes with {@link #deadline}. */
    Duration timeout() {
        return timeout;
    }

    Set<String> marks() {
        return marks.isEmpty() ? Set.of() : Collections.unmodifiableSet(new LinkedHashSet<>(marks));
    }

    List<QueuedOperation<?>> operations() {
        return operations;
    }

    boolean takesTurns() {
        return !operations.isEmpty() && operations.get(0).operation().takesTurns();
    }

    boolean sweeps() {
        return operations.stream().anyMatch(queued -> queued.operation().sweeps());
    }

    /** Runs every operation in turn, starting from this state. */
    Draft run(Snapshot from, Instant now, boolean lostRace) {
        Draft draft = new Draft(from, marks(), now);
        draft.lostRace(lostRace);
        for (QueuedOperation<?> queued : operations) {
            queued.run(draft);
            if (queued.writes() && queued.refuses()) {
                // Its caller is told that nothing changed, so the others start over without it.
                queued.finish();
                drop(other -> other == queued);
                return run(from, now, lostRace);
            }
        }
        return draft;
    }

    /** Answers the operations that need no cell, which was absent when they were all waiting. Returns whether any are left. */
    boolean finishThoseThatNeedNoCell(Instant now) {
        drop(queued -> {
            boolean decided = queued.runAbsent(now).isEmpty();
            if (decided) {
                queued.finish();
            }
            return decided;
        });
        return !operations.isEmpty();
    }

    /** Tells the first operation that wrote, for them all. */
    void committed(Commit commit) {
        for (QueuedOperation<?> queued : operations) {
            if (queued.writes()) {
                queued.operation().committed(commit);
                return;
            }
        }
    }

    /** Puts each writing call in doubt. If one has just ended, it leaves them all as they were and returns false. */
    boolean beginWrite() {
        for (int i = 0; i < operations.size(); i++) {
            if (isAtStake(operations.get(i)) && !operations.get(i).call().beginWrite()) {
                retract(operations.subList(0, i));
                return false;
            }
        }
        return true;
    }

    void retractWrite() {
        retract(operations);
    }

    private static void retract(List<QueuedOperation<?>> operations) {
        operations.stream()
                .filter(Batch::isAtStake)
                .forEach(queued -> queued.call().retractWrite());
    }

    /** Fails the calls whose write can no longer be settled. The others stay, to be run again. */
    void failUnsettled(String why) {
        drop(queued -> {
            if (isAtStake(queued)) {
                queued.fail(queued.call().failed(why, null));
            }
            return isAtStake(queued);
        });
    }

    private static boolean isAtStake(QueuedOperation<?> queued) {
        return queued.writes() && queued.isCallsOwn();
    }

    /** Gives every operation the verdict of the latest run. */
    void finish() {
        operations.forEach(QueuedOperation::finish);
        clear();
    }

    void fail(Throwable failure) {
        operations.forEach(queued -> queued.fail(failure));
        clear();
    }

    private void clear() {
        operations.clear();
        marks.clear();
    }
}
