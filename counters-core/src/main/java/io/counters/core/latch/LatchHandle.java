package io.counters.core.latch;

import io.counters.DistributedCountDownLatch;
import io.counters.StoreUnavailableException;
import io.counters.core.call.Call;
import io.counters.core.call.Calls;
import io.counters.core.call.Subject;
import io.counters.core.call.Text;
import io.counters.core.store.Cells;
import io.counters.core.write.Engine;
import io.counters.spi.Cell;
import io.counters.spi.Page;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A name, and the first incarnation that was seen under it. */
class LatchHandle implements DistributedCountDownLatch {
    private static final int MAX_REASON_BYTES = 1_000;
    private static final long LAST_LOOK = TimeUnit.MILLISECONDS.toNanos(500);

    final Engine engine;
    final Subject subject;
    private final Waiters waiters;
    private final Function<Call, CompletableFuture<Latch>> finder;
    private final AtomicReference<@Nullable Latch> bound = new AtomicReference<>();

    LatchHandle(Engine engine, Waiters waiters, Subject subject, Function<Call, CompletableFuture<Latch>> finder) {
        this.engine = engine;
        this.waiters = waiters;
        this.subject = subject;
        this.finder = finder;
    }

    private CompletableFuture<Latch> latch(Call call) {
        Latch latch = bound.get();
        return latch != null
                ? CompletableFuture.completedFuture(latch)
                : finder.apply(call)
                        .thenApply(found -> Objects.requireNonNullElse(bound.compareAndExchange(null, found), found));
    }

    final <T> T run(String operation, BiFunction<Call, Latch, CompletableFuture<T>> body) {
        return engine.calls()
                .sync(subject, operation, call -> latch(call).thenCompose(latch -> body.apply(call, latch)));
    }

    private <T> T read(String operation, BiFunction<Call, Latch, T> body) {
        return run(operation, (call, latch) -> engine.calls().job(call, () -> body.apply(call, latch)));
    }

    @Override
    public void countDown() {
        engine.calls().sync(subject, "count_down", countingDown(null));
    }

    @Override
    public boolean countDown(String task) {
        return engine.calls().sync(subject, "count_down", countingDown(Text.task(task)));
    }

    @Override
    public CompletableFuture<Boolean> countDownAsync(String task) {
        return engine.calls().async(subject, "count_down", countingDown(Text.task(task)));
    }

    private Function<Call, CompletableFuture<Boolean>> countingDown(@Nullable String task) {
        return call -> latch(call)
                .thenCompose(latch -> latch.countDown(call, task).thenApply(result -> {
                    if (result == Latch.Finish.MAYBE_LAST) {
                        waiters.urge(latch);
                    }
                    return result != Latch.Finish.REPEATED;
                }));
    }

    @Override
    public long getCount() {
        return run(
                "get_count",
                (call, latch) -> latch.describe(call).thenApply(now -> {
                    if (now.abortReason().isPresent()) {
                        throw Latch.aborted(call, now.abortReason().get());
                    }
                    return now.count();
                }));
    }

    @Override
    public void abort(String reason) {
        Text.checked("The reason for an abort", reason, MAX_REASON_BYTES);
        run("abort", (call, latch) -> latch.abort(call, reason).thenRun(() -> waiters.urge(latch)));
    }

    @Override
    public boolean isFinished(String task) {
        List<String> tasks = List.of(Text.task(task));
        return read("is_finished", (call, latch) -> {
            boolean finished =
                    !new Tasks(engine, latch).finishedAmong(call, tasks).isEmpty();
            // Afterwards, so that the answer is about this incarnation.
            latch.readCells(call);
            return finished;
        });
    }

    @Override
    public Stream<String> finishedTasks() {
        return tasks("finished_tasks", Stage.FINISHED, (call, tasks, page) -> page);
    }

    /** Narrows a page of tasks. It may block. */
    interface Filter {
        List<String> apply(Call call, Tasks tasks, List<String> page);
    }

    final Stream<String> tasks(String operation, Stage stage, Filter filter) {
        List<Cell> holders =
                read(operation, (call, latch) -> new Tasks(engine, latch).holders(latch.readCells(call), stage));
        Stream<String> all = holders.stream()
                .map(holder -> Cells.pages(cursor -> read(operation, (call, latch) -> {
                    Tasks tasks = new Tasks(engine, latch);
                    Page<String> page = tasks.page(call, holder, stage, cursor);
                    List<String> kept = filter.apply(call, tasks, page.items());
                    // A latch that went meanwhile must not pass for a short list.
                    latch.readCells(call);
                    return new Page<>(kept, page.next());
                })))
                .reduce(Stream::concat)
                .orElseGet(Stream::empty);
        return holders.size() > 1 ? all.distinct() : all;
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
        if (timeout <= 0) {
            return isOpen();
        }
        Waiter waiter = startWaiting();
        try {
            engine.context().scheduler().await(waiter.done(), unit.toNanos(timeout));
            if (!waiter.done().isDone()) {
                waiter.lookAgain();
                Optional.ofNullable(bound.get()).ifPresent(waiters::urge);
                awaitLook(waiter, LAST_LOOK);
            }
        } finally {
            waiter.done().cancel(false);
        }
        if (waiter.done().isCancelled()) {
            return false;
        }
        Calls.result(waiter.done());
        return true;
    }

    private boolean isOpen() throws InterruptedException {
        try {
            return getCount() == 0;
        } catch (StoreUnavailableException e) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            throw e;
        }
    }

    @Override
    public CompletableFuture<Void> awaitAsync() {
        return forApplication(startWaiting());
    }

    final CompletableFuture<Void> forApplication(Waiter waiter) {
        CompletableFuture<Void> future = engine.calls().forApplication(waiter.done());
        Calls.whenDone(future, (result, failure) -> waiter.done().cancel(false));
        return future;
    }

    final void awaitLook(Waiter waiter, long nanos) throws InterruptedException {
        engine.context().scheduler().await(CompletableFuture.anyOf(waiter.look(), waiter.done()), nanos);
    }

    final Waiter startWaiting() {
        engine.calls().checkOpen();
        long began = engine.context().nanoTime();
        Waiter waiter = new Waiter(engine.calls().untilClosed());
        Calls.whenDone(
                waiter.done(),
                (result, failure) -> engine.context()
                        .meters()
                        .waited(failure, engine.context().nanoTime() - began));
        enrol(waiter);
        return waiter;
    }

    /** Finds the latch, through any outage, and joins its waiters. */
    private void enrol(Waiter waiter) {
        Call call = engine.calls().background(subject);
        Calls.whenDone(waiter.done(), (result, failure) -> call.end());
        Calls.whenDone(latch(call), (latch, failure) -> {
            if (failure == null) {
                waiters.add(latch, waiter);
            } else if (!(failure instanceof StoreUnavailableException)) {
                waiter.done().completeExceptionally(call.explain(failure));
            } else if (!waiter.done().isDone()) {
                engine.connection().backgroundError(call, failure);
                enrol(waiter);
            }
        });
    }

    @Override
    public String toString() {
        return subject.toString();
    }
}
