package io.counters.core.copy;

import io.counters.StoreRejectedException;
import io.counters.core.call.Call;
import io.counters.core.store.Attempts;
import io.counters.core.store.CellAccess;
import io.counters.core.store.Keys;
import io.counters.core.text.Subject;
import io.counters.core.write.Changes;
import io.counters.core.write.Engine;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Condition;
import io.counters.spi.DamagedRecord;
import io.counters.spi.Deadline;
import io.counters.spi.Effect;
import io.counters.spi.ItemResult;
import io.counters.spi.Lookup;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Page;
import io.counters.spi.Snapshot;
import io.counters.spi.Store;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * The store of one side of a copy, in batches. It passes by the client's queues, which would remove what has expired,
 * and put the present time and the client's site on each write. A request is repeated until it is answered, so every
 * write must be one that can apply twice, or late. Each method blocks its caller, and returns results in order.
 */
public final class Side {
    private static final int BATCHES_IN_FLIGHT = 4;
    private static final int SINGLE_REQUESTS_IN_FLIGHT = 16;

    /** A page of a namespace's cells. */
    record Listed(Page<Cell> page, List<DamagedRecord> damaged) {}

    /** A place in the listing of a cell's marks. */
    record MarksFrom(Cell cell, Optional<String> cursor) {}

    /** A change that has no sequence yet, since each attempt takes a new one. */
    record Edit(Cell cell, Instant time, Condition condition, Effect effect) {
        /** A store may drop the marks that have expired by a change's time, which a fast clock may have set. */
        Edit noLaterThan(Instant now) {
            return time.isAfter(now) ? new Edit(cell, now, condition, effect) : this;
        }
    }

    private interface Request<I, T> {
        T send(Store store, I items, Deadline deadline);
    }

    private final Engine engine;
    private final Subject namespace;
    private final Changes changes;

    public Side(Engine engine, Subject namespace) {
        this.engine = engine;
        this.namespace = namespace;
        this.changes = new Changes(engine.context());
    }

    Keys keys() {
        return engine.keys();
    }

    Instant now() {
        return engine.context().now();
    }

    String token() {
        return engine.context().token();
    }

    boolean isSameAs(Side other) {
        return namespace.equals(other.namespace)
                && engine.context().location().equals(other.engine.context().location());
    }

    /** Throws if the store turns this client away, which could otherwise pass for damage to every record. */
    void probe() {
        answers(snapshots(List.of(new Lookup(keys().prefix() + "probe", Set.of()))));
    }

    Listed list(Optional<String> cursor) {
        return answers(each("cells", List.of(cursor), (store, from, deadline) -> {
                    List<DamagedRecord> damaged = new ArrayList<>();
                    return new Listed(store.readableCells(keys().prefix(), from, damaged::add, deadline), damaged);
                }))
                .get(0);
    }

    /** An item fails only if the store rejects it. */
    List<ItemResult<Optional<Snapshot>>> snapshots(List<Lookup> lookups) {
        return batched("snapshot", lookups, Store::snapshotAll);
    }

    /** Leaves out the links from a cell that has no marks. One that the store rejects stays, for its listing to name. */
    List<Link> withMarks(List<Link> links) {
        if (engine.requests().batchSize() == 1) {
            return links;
        }
        List<ItemResult<Boolean>> answers =
                batched("marks", links.stream().map(Link::from).toList(), Store::mayHaveMarks);
        return IntStream.range(0, links.size())
                .filter(i -> answers.get(i) instanceof ItemResult.Failed
                        || answers.get(i).get())
                .mapToObj(links::get)
                .toList();
    }

    /** An item fails only if the store rejects it. */
    List<ItemResult<Page<Mark>>> marks(List<MarksFrom> places) {
        return each(
                "marks",
                places,
                (store, from, deadline) ->
                        store.marks(from.cell().key(), from.cell().epoch(), from.cursor(), deadline));
    }

    List<Cell> create(List<NewCell> cells) {
        return answers(batched("create", cells, Store::createAll));
    }

    /** Each outcome is {@code Applied}, {@code Refused} or {@code Gone}, and says nothing of earlier attempts. */
    List<Outcome> apply(List<Edit> edits) {
        return answers(batched(
                "apply",
                edits,
                (store, batch, deadline) ->
                        store.applyAll(batch.stream().map(this::change).toList(), deadline)));
    }

    private Change change(Edit edit) {
        return changes.next(edit.cell(), edit.time(), edit.condition(), edit.effect());
    }

    /** Removes these incarnations with all their marks. */
    void remove(List<Cell> cells) {
        List<Cell> left = cells;
        while (!left.isEmpty()) {
            List<Boolean> complete = answers(
                    each("remove", left, (store, cell, deadline) -> store.remove(cell.key(), cell.epoch(), deadline)));
            left = IntStream.range(0, left.size())
                    .filter(i -> !complete.get(i))
                    .mapToObj(left::get)
                    .toList();
        }
    }

    private <T> List<T> answers(List<ItemResult<T>> results) {
        try {
            return results.stream().map(ItemResult::get).toList();
        } catch (StoreRejectedException e) {
            throw new StoreRejectedException(this + ": " + e.getMessage(), e);
        }
    }

    private <I, T> List<ItemResult<T>> each(String operation, List<I> items, Request<I, T> request) {
        return send(
                operation,
                items,
                1,
                (store, one, deadline) ->
                        List.of(new ItemResult.Answered<>(request.send(store, one.get(0), deadline))));
    }

    private <I, T> List<ItemResult<T>> batched(
            String operation, List<I> items, Request<List<I>, List<ItemResult<T>>> request) {
        return send(operation, items, engine.requests().batchSize(), request);
    }

    /** Sends a few requests side by side as one call, then the next few, so that each has the whole timeout. */
    private <I, T> List<ItemResult<T>> send(
            String operation, List<I> items, int batchSize, Request<List<I>, List<ItemResult<T>>> request) {
        int inFlight = batchSize == 1 ? SINGLE_REQUESTS_IN_FLIGHT : BATCHES_IN_FLIGHT;
        List<ItemResult<T>> results = new ArrayList<>();
        for (List<List<I>> batches : CellAccess.chunks(CellAccess.chunks(items, batchSize), inFlight)) {
            results.addAll(engine.calls().sync(namespace, "copy", call -> {
                List<CompletableFuture<List<ItemResult<T>>>> jobs = batches.stream()
                        .map(batch -> engine.calls().job(call, () -> untilAnswered(call, operation, batch, request)))
                        .toList();
                return CompletableFuture.allOf(jobs.toArray(CompletableFuture<?>[]::new))
                        .thenApply(all -> jobs.stream()
                                .flatMap(job -> job.join().stream())
                                .toList());
            }));
        }
        return results;
    }

    private <I, T> List<ItemResult<T>> untilAnswered(
            Call call, String operation, List<I> items, Request<List<I>, List<ItemResult<T>>> request) {
        Attempts attempts = engine.requests().attempts(call.timeout());
        Map<Integer, ItemResult<T>> settled = new TreeMap<>();
        while (!call.isOver(engine.context().nanoTime())) {
            List<Integer> open = IntStream.range(0, items.size())
                    .boxed()
                    .filter(i -> !settled.containsKey(i))
                    .toList();
            List<I> batch = open.stream().map(items::get).toList();
            List<ItemResult<T>> results = engine.requests()
                    .sendAll(
                            operation,
                            batch.size(),
                            attempts.next(call.deadline()),
                            (store, deadline) -> request.send(store, batch, deadline));
            ItemResult<T> setback = null;
            for (int i = 0; i < open.size(); i++) {
                if (isFinal(results.get(i))) {
                    settled.put(open.get(i), results.get(i));
                } else {
                    setback = results.get(i);
                }
            }
            if (setback == null) {
                return List.copyOf(settled.values());
            }
            pause(call, attempts, setback);
        }
        throw call.timedOut();
    }

    private boolean isFinal(ItemResult<?> result) {
        if (result instanceof ItemResult.Failed<?> failed) {
            return failed.failure() instanceof StoreRejectedException;
        }
        if (result.get() instanceof Outcome.Forgotten forgotten) {
            changes.learnFrom(forgotten);
            return false;
        }
        return !(result.get() instanceof Outcome.Conflict);
    }

    private void pause(Call call, Attempts attempts, ItemResult<?> setback) {
        try {
            if (setback instanceof ItemResult.Failed<?> failed) {
                call.attemptFailed(failed.failure());
                engine.context().scheduler().sleep(attempts.afterFailure(failed.failure(), call.deadline()));
            } else {
                engine.context().scheduler().sleep(attempts.afterConflict(call.deadline()));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw call.failed("the client was closed", e);
        }
    }

    @Override
    public String toString() {
        return namespace + " on " + engine.context().location();
    }
}
