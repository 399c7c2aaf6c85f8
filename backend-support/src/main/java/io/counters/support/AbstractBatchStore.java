package io.counters.support;

import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Deadline;
import io.counters.spi.ItemResult;
import io.counters.spi.Lookup;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A store that has only batch calls, and takes a single request as a batch of one. */
public abstract class AbstractBatchStore extends AbstractStore {
    /** Takes what {@link #scheme} and {@link #location} return. */
    protected AbstractBatchStore(String scheme, String location) {
        super(scheme, location);
    }

    @Override
    public abstract int batchSize();

    @Override
    public Cell create(NewCell cell, Deadline deadline) {
        return createAll(List.of(cell), deadline).get(0).get();
    }

    @Override
    public abstract List<ItemResult<Cell>> createAll(List<NewCell> cells, Deadline deadline);

    @Override
    public Outcome apply(Change change, Deadline deadline) {
        return applyAll(List.of(change), deadline).get(0).get();
    }

    @Override
    public abstract List<ItemResult<Outcome>> applyAll(List<Change> changes, Deadline deadline);

    @Override
    public Optional<Snapshot> snapshot(String key, Set<String> marks, Deadline deadline) {
        return snapshotAll(List.of(new Lookup(key, marks)), deadline).get(0).get();
    }

    @Override
    public abstract List<ItemResult<Optional<Snapshot>>> snapshotAll(List<Lookup> lookups, Deadline deadline);

    @Override
    public Map<String, Cell> read(Set<String> keys, Deadline deadline) {
        List<Lookup> lookups =
                keys.stream().map(key -> new Lookup(key, Set.of())).toList();
        return snapshotAll(lookups, deadline).stream()
                .flatMap(result -> result.get().stream())
                .map(Snapshot::cell)
                .collect(Collectors.toMap(Cell::key, cell -> cell));
    }
}
