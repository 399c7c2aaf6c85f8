package io.counters.core.latch;

import io.counters.CountersException;
import io.counters.DistributedCountDownLatch;
import io.counters.LatchLevel;
import io.counters.LatchProgress;
import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.core.call.Call;
import io.counters.core.call.Calls;
import io.counters.core.store.CellAccess;
import io.counters.core.text.Subject;
import io.counters.core.text.Text;
import io.counters.core.write.Engine;
import io.counters.spi.Cell;
import io.counters.spi.Page;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** A name, and the first incarnation that was seen under it. */
class LatchHandle implements DistributedCountDownLatch {
    private static final int MAX_REASON_BYTES = 1_000;

    final Engine engine;
    final Subject subject;
    final Waits waits;
    private final Waiters waiters;
    private final Binding binding;

    LatchHandle(Engine engine, Waiters waiters, Subject subject, Function<Call, CompletableFuture<Latch>> finder) {
        this.engine = engine;
        this.waiters = waiters;
        this.subject = subject;
        this.binding = new Binding(finder);
        this.waits = new Waits(engine, waiters, subject, binding);
    }

    final <T> T run(String operation, BiFunction<Call, Latch, CompletableFuture<T>> body) {
        return engine.calls().sync(subject, operation, onLatch(body));
    }

    private <T> Function<Call, CompletableFuture<T>> onLatch(BiFunction<Call, Latch, CompletableFuture<T>> body) {
        return call -> binding.latch(call).thenCompose(latch -> body.apply(call, latch));
    }

    private <T> T read(String operation, BiFunction<Call, Latch, T> body) {
        return run(operation, (call, latch) -> engine.calls().job(call, () -> body.apply(call, latch)));
    }

    @Override
    public void countDown() {
        engine.calls().syncDespiteInterrupt(subject, "count_down", counting((call, latch) -> latch.countDown(call)));
    }

    @Override
    public boolean countDown(String task) {
        return !report("count_down", Report.success(List.of(Text.task(task)))).isEmpty();
    }

    @Override
    public CompletableFuture<Boolean> countDownAsync(String task) {
        Report report = Report.success(List.of(Text.task(task)));
        Function<Call, CompletableFuture<List<String>>> counting =
                counting((call, latch) -> latch.report(call, report));
        return Calls.withInterruptAside(() -> engine.calls()
                .async(subject, "count_down", call -> counting.apply(call).thenApply(added -> !added.isEmpty())));
    }

    @Override
    public Set<String> countDownAll(Collection<String> tasks) {
        List<String> all = tasks.stream().map(Text::task).distinct().toList();
        Set<String> added = new HashSet<>();
        int from = 0;
        while (from < all.size()) {
            int size = binding.known().map(Latch::tasksPerCall).orElse(Report.GROUP);
            List<String> group = all.subList(from, Math.min(all.size(), from + size));
            try {
                added.addAll(report("count_down", Report.success(group)));
            } catch (StoreUnavailableException | StoreRejectedException e) {
                throw added.isEmpty() ? e : partlyCounted("down", e);
            }
            from += group.size();
        }
        return Collections.unmodifiableSet(
                new LinkedHashSet<>(all.stream().filter(added::contains).toList()));
    }

    static OutcomeUnknownException partlyCounted(String direction, CountersException cause) {
        return new OutcomeUnknownException(
                "Some tasks were counted " + direction + ", and then a group failed; repeat the call. "
                        + cause.getMessage(),
                cause);
    }

    @Override
    public boolean fail(String task, String reason) {
        Report report =
                Report.failure(Text.task(task), Text.checked("The reason for a failure", reason, MAX_REASON_BYTES));
        boolean first = !report("fail", report).isEmpty();
        if (first) {
            engine.context().meters().taskFailed();
        }
        return first;
    }

    private List<String> report(String operation, Report report) {
        return engine.calls()
                .syncDespiteInterrupt(subject, operation, counting((call, latch) -> latch.report(call, report)));
    }

    private Function<Call, CompletableFuture<List<String>>> counting(
            BiFunction<Call, Latch, CompletableFuture<Latch.Counted>> count) {
        return onLatch((call, latch) -> count.apply(call, latch).thenApply(counted -> {
            if (counted.mayHaveEnded()) {
                waiters.urge(latch);
            }
            return counted.tasks();
        }));
    }

    @Override
    public LatchProgress progress() {
        Description now = describe();
        if (now.succeeded().isPresent()) {
            return new Split(now.count(), now.succeeded().getAsLong(), now.failed(), now.lastFailure());
        }
        // In this order, a count of zero comes with every task, and no failure passes for a success.
        long finished = finishedTasks().count();
        Description after = describe();
        return new Split(now.count(), Math.max(0, finished - after.failed()), after.failed(), after.lastFailure());
    }

    private Description describe() {
        return run("progress", (call, latch) -> latch.describe(call));
    }

    @Override
    public boolean runOnceIfOpen(Runnable step) throws InterruptedException {
        return waits.forStep(step, Long.MAX_VALUE) == StepWait.Ending.COMPLETED_HERE;
    }

    @Override
    public boolean runOnceIfOpen(Runnable step, Duration longestWait) throws InterruptedException, TimeoutException {
        StepWait.Ending ending = waits.forStep(step, Math.max(0, TimeUnit.NANOSECONDS.convert(longestWait)));
        if (ending == StepWait.Ending.TIMED_OUT) {
            throw new TimeoutException(engine.calls()
                    .background(subject)
                    .describe("it is open, but its final step was not seen to complete within "
                            + TimeUnit.MILLISECONDS.convert(longestWait) + " ms; leave the message unacknowledged"));
        }
        return ending == StepWait.Ending.COMPLETED_HERE;
    }

    @Override
    public long getCount() {
        return run(
                "get_count",
                (call, latch) -> latch.describe(call).thenApply(now -> {
                    Latch.requireNotAborted(call, now.abortReason());
                    return now.count();
                }));
    }

    @Override
    public void abort(String reason) {
        Text.checked("The reason for an abort", reason, MAX_REASON_BYTES);
        engine.calls()
                .syncDespiteInterrupt(
                        subject,
                        "abort",
                        onLatch((call, latch) -> latch.abort(call, reason).thenRun(() -> waiters.urge(latch))));
    }

    @Override
    public boolean isFinished(String task) {
        List<String> tasks = List.of(Text.task(task));
        return read("is_finished", (call, latch) -> {
            boolean finished =
                    !new Tasks(engine, latch).finishedAmong(call, tasks).isEmpty();
            // Afterwards, so that the answer is about this incarnation.
            latch.requireLive(call);
            return finished;
        });
    }

    @Override
    public Stream<String> finishedTasks() {
        return tasks("finished_tasks", Stage.FINISHED, (call, tasks, page) -> page);
    }

    @Override
    public Stream<String> failedTasks() {
        return tasks("failed_tasks", Stage.FAILED, (call, tasks, page) -> page);
    }

    /** Narrows a page of tasks. It may block. */
    interface Filter {
        List<String> apply(Call call, Tasks tasks, List<String> page);
    }

    final Stream<String> tasks(String operation, Stage stage, Filter filter) {
        List<Cell> holders =
                read(operation, (call, latch) -> new Tasks(engine, latch).holders(latch.readCells(call), stage));
        Stream<String> all = holders.stream()
                .map(holder -> CellAccess.pages(cursor -> read(operation, (call, latch) -> {
                    Tasks tasks = new Tasks(engine, latch);
                    Page<String> page = tasks.page(call, holder, stage, cursor);
                    List<String> kept = filter.apply(call, tasks, page.items());
                    // A latch that went meanwhile must not pass for a short list.
                    latch.requireLive(call);
                    return new Page<>(kept, page.next());
                })))
                .reduce(Stream::concat)
                .orElseGet(Stream::empty);
        boolean spansSites = binding.known().orElseThrow().definition().level() == LatchLevel.XDC;
        return spansSites && holders.size() > 1 ? all.distinct() : all;
    }

    @Override
    public void await() throws InterruptedException {
        await(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
    }

    @Override
    public boolean await(Duration timeout) throws InterruptedException {
        return await(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
    }

    @Override
    public boolean await(long timeout, TimeUnit unit) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        return timeout <= 0 ? Waits.interruptibly(this::getCount) == 0 : waits.forZero(unit.toNanos(timeout));
    }

    @Override
    public CompletableFuture<Void> awaitAsync() {
        // Most such handles are on count-down latches, whose waiters need not be kept at all.
        boolean worthWaiting =
                waiters.zeros().mayBeBrief(subject.name()) && engine.health().lastFailure() == null;
        return waits.forZeroAsync(
                worthWaiting ? Math.min(Waits.ONE_LOOK, engine.calls().timeout().toNanos()) : 0);
    }

    @Override
    public boolean awaitCreation(Duration timeout) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        return waits.forCreation(Math.max(0, TimeUnit.NANOSECONDS.convert(timeout)));
    }

    @Override
    public String toString() {
        return subject.toString();
    }
}
