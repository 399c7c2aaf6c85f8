package io.counters.core.latch;

import io.counters.DistributedCountUpDownLatch;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.core.call.Call;
import io.counters.core.store.CellAccess;
import io.counters.core.text.Subject;
import io.counters.core.text.Text;
import io.counters.core.write.Engine;
import io.counters.spi.Store;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The handle of a latch that can also be counted up. */
final class UpDownHandle extends LatchHandle implements DistributedCountUpDownLatch {
    UpDownHandle(Engine engine, Waiters waiters, Subject subject, Function<Call, CompletableFuture<Latch>> finder) {
        super(engine, waiters, subject, finder);
    }

    @Override
    public void countUp() {
        run("count_up", (call, latch) -> latch.countUp(call));
    }

    @Override
    public boolean countUp(String task) {
        return start(List.of(Text.task(task))).get(0) == Latch.Start.NEW;
    }

    @Override
    public Set<String> countUpAll(Collection<String> tasks) {
        Set<String> unfinished = new LinkedHashSet<>();
        boolean changed = false;
        for (List<String> group :
                CellAccess.chunks(tasks.stream().map(Text::task).distinct().toList(), Report.GROUP)) {
            List<Latch.Start> starts;
            try {
                starts = start(group);
            } catch (StoreUnavailableException | StoreRejectedException e) {
                throw changed ? partlyCounted("up", e) : e;
            }
            changed |= starts.contains(Latch.Start.NEW);
            IntStream.range(0, group.size())
                    .filter(i -> starts.get(i) != Latch.Start.FINISHED)
                    .forEach(i -> unfinished.add(group.get(i)));
        }
        return Collections.unmodifiableSet(unfinished);
    }

    private List<Latch.Start> start(List<String> tasks) {
        return run("count_up", (call, latch) -> latch.countUp(call, tasks));
    }

    @Override
    public CompletableFuture<Void> awaitAsync() {
        return waits.forZeroAsync(engine.calls().timeout().toNanos());
    }

    @Override
    public Stream<String> pendingTasks() {
        return tasks("pending_tasks", Stage.STARTED, (call, tasks, page) -> {
            Set<String> pending = new LinkedHashSet<>(page);
            CellAccess.chunks(page, Store.MAX_MARKS)
                    .forEach(chunk -> pending.removeAll(tasks.finishedAmong(call, chunk)));
            return List.copyOf(pending);
        });
    }
}
