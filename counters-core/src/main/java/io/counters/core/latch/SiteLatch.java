package io.counters.core.latch;

import io.counters.core.call.Call;
import io.counters.core.text.Subject;
import io.counters.core.text.Text;
import io.counters.core.write.Draft;
import io.counters.core.write.Engine;
import io.counters.core.write.Operation;
import io.counters.core.write.Value;
import io.counters.spi.Cell;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A DC latch: one cell, whose value is the count. Every method is one operation on it. */
record SiteLatch(Engine engine, Zeros zeros, Subject subject, Cell head, Definition definition) implements DcLatch {
    /** What a write gave, and the latch's zero token after it. */
    private record Written<R>(R result, String zeroToken) {}

    @Override
    public List<String> keys() {
        return List.of(head.key());
    }

    @Override
    public List<String> taskKeys(Stage stage) {
        return keys();
    }

    @Override
    public boolean mayBeOver() {
        return false;
    }

    @Override
    public CompletableFuture<Progress> progress(Call call, Map<String, Cell> cells) {
        return headIn(cells)
                .map(cell -> new Progress(cell.value() <= 0, cell.attribute(Zeros.ATTRIBUTE), Latch.abortReason(cell)))
                .map(CompletableFuture::completedFuture)
                .orElseGet(() -> CompletableFuture.failedFuture(Latch.gone(call)));
    }

    @Override
    public Map<String, Cell> readCells(Call call) {
        return Map.of(head.key(), read(call));
    }

    private Cell read(Call call) {
        return headIn(engine.cells().read(call, keys())).orElseThrow(() -> Latch.gone(call));
    }

    @Override
    public CompletableFuture<Description> describe(Call call) {
        return engine.calls().job(call, () -> {
            Cell cell = read(call);
            long count = Math.max(0, cell.value());
            return new Description(
                    cell,
                    definition,
                    count,
                    Map.of(definition.home(), count),
                    Failures.in(List.of(cell)),
                    cell.updatedAt(),
                    Latch.abortReason(cell));
        });
    }

    @Override
    public CompletableFuture<Look> look(Call call) {
        return engine.reads().read(call, head.key()).thenApply(found -> {
            Cell cell = found.filter(it -> it.epoch() == head.epoch()).orElseThrow(() -> Latch.gone(call));
            Latch.requireNotAborted(call, Latch.abortReason(cell));
            boolean hasWorked =
                    !definition.upDown() || !cell.attribute(Zeros.ATTRIBUTE).isEmpty();
            return new Look(cell.value() <= 0 && hasWorked, StepRecord.of(cell), cell.updatedAt());
        });
    }

    @Override
    public boolean isStillOpen(Draft draft) {
        return !isAborted(draft) && draft.within(Long.MIN_VALUE, 0);
    }

    @Override
    public CompletableFuture<Boolean> changeHead(Call call, Predicate<Draft> change) {
        return result(engine.queues().prepare(call, head.key(), operation(call, List.of(), change::test)));
    }

    @Override
    public CompletableFuture<Counted> countDown(Call call) {
        return count(call, List.of(), draft -> {
                    if (subtract(draft)) {
                        recordAnyZero(draft);
                    }
                    return draft.value();
                })
                .thenApply(left -> new Counted(List.of(), left.get() == 0));
    }

    @Override
    public CompletableFuture<Counted> report(Call call, Report report) {
        record Reported(List<String> tasks, Value left, boolean aborted) {}
        List<String> marks = new ArrayList<>(report.marks());
        if (definition.upDown()) {
            report.tasks().forEach(task -> marks.add(Stage.STARTED.mark(task)));
        }
        return count(call, marks, draft -> {
                    List<String> added = report.newIn(draft);
                    added.forEach(task -> finish(draft, call, task, report));
                    return new Reported(added, draft.value(), isAborted(draft));
                })
                .thenApply(done -> new Counted(
                        done.tasks(),
                        done.aborted()
                                || (!done.tasks().isEmpty() && done.left().get() == 0)));
    }

    private void finish(Draft draft, Call call, String task, Report report) {
        boolean due = !definition.upDown() || Stage.STARTED.isRecorded(draft, task);
        if (!due) {
            checkUnstarted(call, task);
        }
        boolean counted = due && subtract(draft);
        report.mark(draft, task, counted);
        // A count-down latch that is open stays open, with the split that it opened with.
        if (counted || definition.upDown()) {
            report.failure().ifPresent(reason -> addFailure(draft, task, reason));
        }
        if (counted && !isAborted(draft)) {
            recordAnyZero(draft);
        }
    }

    /** The abort is in the same change as the count, so that nobody sees the one without the other. */
    private void addFailure(Draft draft, String task, String reason) {
        long most = definition.maxFailures().orElse(Long.MAX_VALUE);
        if (Failures.add(draft, task, reason) > most) {
            draft.setAttribute(
                    ABORTED, "the limit of " + most + " failures was passed by task " + task + ": " + reason);
        }
    }

    private static boolean isAborted(Draft draft) {
        return !draft.attribute(ABORTED).isEmpty();
    }

    /**
     * Refuses a task that was never started, where the initial count looks like a number of tasks: finishing those by
     * name would never open the latch. A count of one is how a coordinator holds the latch while it starts the tasks.
     */
    private void checkUnstarted(Call call, String task) {
        if (definition.count() > 1) {
            throw new IllegalStateException(call.describe("the task " + Text.quoted(task)
                    + " was never counted up, so nothing changed. The initial count of " + definition.count()
                    + " takes countDown() with no task; for named tasks, create the latch at zero and call"
                    + " countUpAll first"));
        }
    }

    private static boolean subtract(Draft draft) {
        return draft.tryAdd(-1, 0, Long.MAX_VALUE);
    }

    /** The count may rise again before any waiter looks, even within this batch. */
    private void recordAnyZero(Draft draft) {
        if (definition.upDown() && draft.within(0, 0)) {
            zeros.record(draft);
        }
    }

    @Override
    public CompletableFuture<?> countUp(Call call) {
        return count(call, List.of(), draft -> {
            Latch.add(draft, call, 1);
            return true;
        });
    }

    @Override
    public CompletableFuture<List<Start>> countUp(Call call, List<String> tasks) {
        return count(call, marks(tasks), draft -> {
            List<Start> starts = tasks.stream()
                    .map(task ->
                            Start.of(Stage.STARTED.isRecorded(draft, task), Stage.FINISHED.isRecorded(draft, task)))
                    .toList();
            Latch.recordStarts(draft, call, tasks, starts);
            return starts;
        });
    }

    private static List<String> marks(List<String> tasks) {
        return tasks.stream()
                .flatMap(task -> Stream.of(Stage.STARTED.mark(task), Stage.FINISHED.mark(task)))
                .toList();
    }

    @Override
    public CompletableFuture<?> abort(Call call, String reason) {
        return write(call, List.of(), draft -> {
            if (!isAborted(draft) && (definition.upDown() || draft.within(1, Long.MAX_VALUE))) {
                draft.setAttribute(ABORTED, reason);
            }
            return true;
        });
    }

    private <R> CompletableFuture<R> count(Call call, List<String> marks, Function<Draft, R> body) {
        return write(call, marks, draft -> {
            String reason = draft.attribute(ABORTED);
            if (!reason.isEmpty()) {
                throw Latch.aborted(call, reason);
            }
            return body.apply(draft);
        });
    }

    private <R> CompletableFuture<R> write(Call call, List<String> marks, Function<Draft, R> body) {
        return result(engine.queues().submit(call, head.key(), operation(call, marks, body)));
    }

    private <R> Operation<Written<R>> operation(Call call, List<String> marks, Function<Draft, R> body) {
        return Operation.of(
                marks,
                draft -> {
                    if (draft.epoch() != head.epoch()) {
                        throw Latch.gone(call);
                    }
                    int writes = draft.writes();
                    R result = body.apply(draft);
                    if (draft.writes() > writes) {
                        definition.lifetime().map(draft.now()::plus).ifPresent(draft::expireAt);
                    }
                    return new Written<>(result, definition.upDown() ? draft.attribute(Zeros.ATTRIBUTE) : "");
                },
                now -> {
                    throw Latch.gone(call);
                });
    }

    private <R> CompletableFuture<R> result(CompletableFuture<Written<R>> write) {
        return write.thenApply(written -> {
            zeros.saw(head, written.zeroToken());
            return written.result();
        });
    }

    @Override
    public void delete(Call call) {
        engine.cells().delete(call, head);
    }
}
