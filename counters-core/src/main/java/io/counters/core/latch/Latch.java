package io.counters.core.latch;

import io.counters.CounterOutOfRangeException;
import io.counters.CountersException;
import io.counters.LatchAbortedException;
import io.counters.LatchNotFoundException;
import io.counters.core.call.Call;
import io.counters.core.text.Subject;
import io.counters.core.text.Text;
import io.counters.core.write.Draft;
import io.counters.core.write.Engine;
import io.counters.spi.Cell;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** One incarnation of a latch, as one site's client works it. Every method fails once the incarnation is gone. */
sealed interface Latch permits DcLatch, SpanningLatch {
    /** The attribute that holds the reason for an abort. */
    String ABORTED = "aborted";

    /** What counting a task up found. */
    enum Start {
        NEW,
        PENDING,
        FINISHED;

        static Start of(boolean started, boolean finished) {
            return finished ? FINISHED : started ? PENDING : NEW;
        }
    }

    /**
     * What counting down found.
     *
     * @param tasks those that had not been reported before
     * @param mayHaveEnded whether the latch may now be open or aborted, so that this client's waiters should look
     */
    record Counted(List<String> tasks, boolean mayHaveEnded) {}

    /**
     * What a waiter needs to know.
     *
     * @param zeroToken changes each time that the count touches zero; empty where no zero can be missed
     */
    record Progress(boolean atZero, String zeroToken, Optional<String> abortReason) {}

    /** Returns the cell that was created first; only its fixed parts are up to date. */
    Cell head();

    Subject subject();

    Definition definition();

    /** Returns the cells whose changes matter to a waiter. */
    List<String> keys();

    /** Returns the cells that record tasks at this stage. */
    List<String> taskKeys(Stage stage);

    /** Returns the cells that may record these tasks at this stage. */
    default List<String> taskKeys(Stage stage, List<String> tasks) {
        return taskKeys(stage);
    }

    /** Returns the most tasks for one {@link #report}. */
    default int tasksPerCall() {
        return Report.GROUP;
    }

    /** Returns whether it takes {@link #isLive} to tell that a latch whose head was just read is not over. */
    boolean mayBeOver();

    /** Works out the progress from a read of {@link #keys}, reading further, as this call, if it must. */
    CompletableFuture<Progress> progress(Call call, Map<String, Cell> cells);

    /** Blocks to read {@link #keys}. */
    Map<String, Cell> readCells(Call call);

    /** Blocks, and fails if the incarnation is gone. */
    default void requireLive(Call call) {
        readCells(call);
    }

    /** Blocks. */
    default boolean isLive(Call call) {
        try {
            requireLive(call);
            return true;
        } catch (LatchNotFoundException e) {
            return false;
        }
    }

    CompletableFuture<Description> describe(Call call);

    /** Counts an anonymous task. */
    CompletableFuture<Counted> countDown(Call call);

    /** Counts those of the tasks that have not been reported before. */
    CompletableFuture<Counted> report(Call call, Report report);

    CompletableFuture<?> countUp(Call call);

    /** Counts up to 50 distinct tasks up. */
    CompletableFuture<List<Start>> countUp(Call call, List<String> tasks);

    CompletableFuture<?> abort(Call call, String reason);

    /** Blocks. */
    void delete(Call call);

    /** Returns the head among these cells, if it is still this incarnation's. */
    default Optional<Cell> headIn(Map<String, Cell> cells) {
        return Optional.ofNullable(cells.get(head().key())).filter(cell -> cell.epoch() == head().epoch());
    }

    static LatchNotFoundException gone(Call call) {
        return new LatchNotFoundException(
                call.describe("it has expired or was deleted; a new latch of this name needs a new handle"));
    }

    static LatchAbortedException aborted(Call call, String reason) {
        return new LatchAbortedException(call.describe("it was aborted: " + Text.quoted(reason)), reason);
    }

    static void requireNotAborted(Call call, Optional<String> abortReason) {
        if (abortReason.isPresent()) {
            throw aborted(call, abortReason.get());
        }
    }

    static Optional<String> abortReason(Cell cell) {
        return Optional.ofNullable(cell.attributes().get(ABORTED));
    }

    /** Records the reason unless there is one already, and returns whether it did. */
    static boolean recordAbort(Draft draft, String reason) {
        boolean first = draft.attribute(ABORTED).isEmpty();
        if (first) {
            draft.setAttribute(ABORTED, reason);
        }
        return first;
    }

    /** Blocks. The latch is over whether or not its records go, and clean-up takes what is left. */
    static void removeRemains(Engine engine, Call call, Consumer<Call> removal) {
        try {
            removal.accept(call.aside());
        } catch (CountersException e) {
            engine.health().backgroundError(call.aside(), e);
        }
    }

    /** Counts the new ones among these tasks up, all or none. */
    static void recordStarts(Draft draft, Call call, List<String> tasks, List<Start> starts) {
        List<String> added = IntStream.range(0, tasks.size())
                .filter(i -> starts.get(i) == Start.NEW)
                .mapToObj(tasks::get)
                .toList();
        if (!added.isEmpty()) {
            add(draft, call, added.size());
            added.forEach(task -> Stage.STARTED.record(draft, task, true));
        }
    }

    static void add(Draft draft, Call call, long delta) {
        if (!draft.tryAdd(delta)) {
            throw new CounterOutOfRangeException(call.describe("its count would overflow, so nothing changed"));
        }
    }
}
