package io.counters.core.latch;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.counters.LatchNotFoundException;
import io.counters.core.call.Call;
import io.counters.core.call.Calls;
import io.counters.core.latch.ShardGate.Pass;
import io.counters.core.store.CellAccess;
import io.counters.core.text.Subject;
import io.counters.core.write.Draft;
import io.counters.core.write.Engine;
import io.counters.core.write.IfAbsent;
import io.counters.core.write.Operation;
import io.counters.spi.Cell;
import io.counters.spi.NewCell;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A DC count-down latch whose head holds the total and the step, and whose {@link Shards} count the reports. A shard
 * comes into being with its first count, so creating the latch is one write. A count is one write to one shard.
 */
record ShardedLatch(Engine engine, Subject subject, Cell head, Definition definition) implements DcLatch {
    private static final int MOST_TASKS_PER_CALL = 1_000;

    private ShardedCells cells() {
        return new ShardedCells(engine, head, definition);
    }

    private String shardKey(int index) {
        return Shards.key(engine.keys(), head, definition, index);
    }

    private String shardKeyOf(String task) {
        return shardKey(Shards.indexOf(task, definition.shards()));
    }

    @Override
    public List<String> keys() {
        return cells().keys();
    }

    @Override
    public List<String> taskKeys(Stage stage) {
        return cells().shardKeys();
    }

    @Override
    public List<String> taskKeys(Stage stage, List<String> tasks) {
        return tasks.stream().map(this::shardKeyOf).distinct().toList();
    }

    @Override
    public int tasksPerCall() {
        return Math.min(MOST_TASKS_PER_CALL, Report.GROUP * definition.shards());
    }

    @Override
    public boolean mayBeOver() {
        return new Shards(definition, head, List.of()).isOver(engine.context().now());
    }

    @Override
    public CompletableFuture<Progress> progress(Call call, Map<String, Cell> read) {
        return cells().in(read)
                .filter(shards -> shards.areSettled(engine.context().now()))
                .map(CompletableFuture::completedFuture)
                .orElseGet(() -> engine.calls().job(call, () -> cells().read(call)))
                .thenApply(shards -> new Progress(shards.count() == 0, "", shards.abortReason()));
    }

    @Override
    public Map<String, Cell> readCells(Call call) {
        Shards shards = cells().readWhole(call);
        Map<String, Cell> all = new HashMap<>(Map.of(head.key(), shards.head()));
        shards.cells().forEach(shard -> all.put(shard.key(), shard));
        return all;
    }

    @Override
    public void requireLive(Call call) {
        cells().readLeast(call);
    }

    @Override
    public CompletableFuture<Description> describe(Call call) {
        return engine.calls().job(call, () -> {
            Shards shards = cells().readWhole(call);
            return new Description(
                    shards.head(),
                    definition,
                    shards.count(),
                    Map.of(definition.home(), shards.count()),
                    Failures.in(shards.cells()),
                    shards.lastWrite(),
                    shards.abortReason());
        });
    }

    @Override
    public CompletableFuture<Look> look(Call call) {
        return engine.calls().job(call, () -> {
            Shards shards = cells().read(call);
            Latch.requireNotAborted(call, shards.abortReason());
            return new Look(shards.count() == 0, StepRecord.of(shards.head()), shards.lastReport());
        });
    }

    @Override
    public boolean isStillOpen(Draft draft) {
        return true;
    }

    @Override
    public CompletableFuture<Boolean> changeHead(Call call, Predicate<Draft> change) {
        return engine.queues().prepare(call, head.key(), cells().onHead(call, change));
    }

    @Override
    public CompletableFuture<Counted> countDown(Call call) {
        String key = shardKey(engine.context().random().nextInt(definition.shards()));
        Function<Draft, Counted> count = draft -> {
            Latch.add(draft, call, 1);
            return new Counted(List.of(), true);
        };
        return count(call, key, List.of(), count, Optional.empty());
    }

    @Override
    public CompletableFuture<Counted> report(Call call, Report report) {
        List<CompletableFuture<List<String>>> counts = new ArrayList<>();
        Map<String, List<String>> byShard =
                report.tasks().stream().collect(groupingBy(this::shardKeyOf, TreeMap::new, toList()));
        byShard.forEach((key, tasks) -> {
            for (List<String> group : CellAccess.chunks(tasks, Report.GROUP)) {
                Report part = report.of(group);
                counts.add(count(call, key, part.marks(), draft -> part.addTo(draft, call), Optional.empty()));
            }
        });
        // One shard's failure may end the call, which the others then take for a timeout.
        CompletableFuture<Throwable> first = new CompletableFuture<>();
        for (CompletableFuture<List<String>> count : counts) {
            Calls.whenDone(count, (added, failure) -> {
                if (failure != null) {
                    first.complete(failure);
                }
            });
        }
        return CompletableFuture.allOf(counts.toArray(CompletableFuture<?>[]::new))
                .exceptionallyCompose(failure -> CompletableFuture.failedFuture(first.getNow(failure)))
                .thenApply(all -> {
                    List<String> added = counts.stream()
                            .flatMap(done -> done.join().stream())
                            .toList();
                    return new Counted(added, !added.isEmpty());
                });
    }

    private <R> CompletableFuture<R> count(
            Call call, String key, List<String> marks, Function<Draft, R> body, Optional<Pass> pass) {
        Operation<Optional<R>> operation = Operation.of(
                marks,
                draft -> {
                    if (!ShardGate.admits(draft, pass, definition)) {
                        return Optional.empty();
                    }
                    ShardGate.open(draft);
                    return Optional.of(body.apply(draft));
                },
                now -> new IfAbsent.Answer<>(Optional.empty()));
        return engine.queues()
                .submit(call, key, operation)
                .thenCompose(result -> result.map(CompletableFuture::completedFuture)
                        .orElseGet(() -> engine.calls()
                                .job(call, () -> obtainPass(call, key))
                                .thenCompose(next -> count(call, key, marks, body, Optional.of(next)))));
    }

    /** Blocks. Creates the shard if need be, and then checks the head. */
    private Pass obtainPass(Call call, String key) {
        Operation<Pass> note = Operation.of(
                draft -> {
                    draft.requireCell();
                    return Pass.of(draft);
                },
                now -> new IfAbsent.StartFrom<>(new NewCell(key, 0, Map.of(), now, Optional.empty())));
        Pass pass = engine.calls().join(call, engine.queues().prepare(call, key, note));
        Latch.requireNotAborted(call, cells().readLeast(call).abortReason());
        if (!pass.isOpen() && definition.lifetime().isPresent()) {
            cells().renew(call);
        }
        return pass;
    }

    @Override
    public CompletableFuture<?> countUp(Call call) {
        throw new IllegalStateException("A sharded latch cannot be counted up");
    }

    @Override
    public CompletableFuture<List<Start>> countUp(Call call, List<String> tasks) {
        throw new IllegalStateException("A sharded latch cannot be counted up");
    }

    @Override
    public CompletableFuture<?> abort(Call call, String reason) {
        Operation<Boolean> mark = cells().onHead(call, draft -> Latch.recordAbort(draft, reason));
        return engine.calls().job(call, () -> {
            Shards before = cells().read(call);
            if (before.count() == 0 || before.abortReason().isPresent()) {
                return before;
            }
            engine.calls().join(call, engine.queues().submit(call, head.key(), mark));
            try {
                return cells().read(call);
            } catch (LatchNotFoundException endedSince) {
                // The abort is written and waiters may have seen it, so its caller must not hear that nothing changed.
                return before;
            }
        });
    }

    @Override
    public void delete(Call call) {
        cells().delete(call);
    }
}
