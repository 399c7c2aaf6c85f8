package io.counters.core;

import io.counters.spi.Cell;
import io.counters.spi.CellRecord;
import io.counters.spi.Change;
import io.counters.spi.DamagedRecord;
import io.counters.spi.Deadline;
import io.counters.spi.ItemResult;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Page;
import io.counters.spi.Receipts;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.ScanListener;
import io.counters.spi.Snapshot;
import io.counters.spi.Store;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A store in this JVM's heap, for tests and single processes. Thread-safe. Several clients can share one, and it keeps
 * its data when they close.
 */
public final class MemoryStore implements Store {
    private static final int PAGE = 1_000;

    private static final class Entry {
        private CellRecord record;
        private final NavigableMap<String, Mark> marks = new TreeMap<>();
        private int marksAtLastPurge;

        Entry(Cell cell) {
            this.record = new CellRecord(cell, Receipts.NONE);
        }

        Map<String, Mark> marksAmong(Set<String> names) {
            return names.stream().filter(marks::containsKey).collect(Collectors.toMap(name -> name, marks::get));
        }

        int purge(Instant now) {
            int before = marks.size();
            marks.values().removeIf(mark -> mark.isExpired(now));
            marksAtLastPurge = marks.size();
            return before - marksAtLastPurge;
        }
    }

    private final NavigableMap<String, Entry> entries = new TreeMap<>();
    private final String location = "memory:" + UUID.randomUUID();

    /** Creates an empty store. */
    public MemoryStore() {}

    @Override
    public String scheme() {
        return "memory";
    }

    @Override
    public String location() {
        return location;
    }

    /** There are no round trips to save, but batches spare threads. */
    @Override
    public int batchSize() {
        return 100;
    }

    @Override
    public synchronized Cell create(NewCell cell, Deadline deadline) {
        return entries.computeIfAbsent(cell.key(), key -> new Entry(cell.withNewEpoch()))
                .record
                .cell();
    }

    @Override
    public synchronized Outcome apply(Change change, Deadline deadline) {
        Entry entry = entries.get(change.key());
        if (entry == null) {
            return new Outcome.Gone();
        }
        CellRecord.Step step =
                entry.record.step(change, entry.marksAmong(change.condition().absentMarks()));
        if (step instanceof CellRecord.Write write) {
            entry.record = write.next();
            write.marks().forEach(mark -> entry.marks.put(mark.name(), mark));
            if (entry.marks.size() > 2 * entry.marksAtLastPurge + PAGE) {
                entry.purge(change.time());
            }
        }
        return step.outcome();
    }

    @Override
    public synchronized Map<String, Cell> read(Set<String> keys, Deadline deadline) {
        return keys.stream()
                .flatMap(key -> Stream.ofNullable(entries.get(key)))
                .map(entry -> entry.record.cell())
                .collect(Collectors.toMap(Cell::key, cell -> cell));
    }

    @Override
    public synchronized Optional<Snapshot> snapshot(String key, Set<String> marks, Deadline deadline) {
        return Optional.ofNullable(entries.get(key))
                .map(entry -> new Snapshot(entry.record.cell(), entry.marksAmong(marks)));
    }

    @Override
    public synchronized Page<Cell> cells(String prefix, Optional<String> cursor, Deadline deadline) {
        Page<Entry> page = page(entries, prefix, cursor);
        return new Page<>(
                page.items().stream().map(entry -> entry.record.cell()).toList(), page.next());
    }

    @Override
    public synchronized List<ItemResult<Boolean>> mayHaveMarks(List<Cell> cells, Deadline deadline) {
        return cells.stream()
                .map(cell -> entries.get(cell.key()))
                .map(entry -> ItemResult.of(() -> entry != null && !entry.marks.isEmpty()))
                .toList();
    }

    @Override
    public synchronized Page<Mark> marks(String key, long epoch, Optional<String> cursor, Deadline deadline) {
        Entry entry = entries.get(key);
        return entry == null || entry.record.cell().epoch() != epoch
                ? new Page<>(List.of(), Optional.empty())
                : page(entry.marks, "", cursor);
    }

    @Override
    public synchronized boolean remove(String key, long epoch, Deadline deadline) {
        entries.computeIfPresent(key, (same, entry) -> entry.record.cell().epoch() == epoch ? null : entry);
        return true;
    }

    @Override
    public synchronized Reclaimed reclaim(String prefix, Instant now, Optional<String> cursor, Deadline deadline) {
        return reclaimWithin(prefix, ReclaimScope.ALL, now, cursor, DamagedRecord::raise, deadline);
    }

    @Override
    public synchronized Reclaimed reclaimWithin(
            String prefix,
            ReclaimScope scope,
            Instant now,
            Optional<String> cursor,
            ScanListener listener,
            Deadline deadline) {
        Page<Entry> page = page(entries, prefix, cursor);
        // Marks cost nothing to read here, and a step takes all of a cell's, for which every other scan would wait.
        listener.read(page.items().size());
        long removed = page.items().stream()
                .filter(entry -> scope.covers(entry.record.cell().key(), Optional.of(entry.record.cell())))
                .mapToLong(entry -> entry.purge(now))
                .sum();
        return new Reclaimed(removed, page.next());
    }

    private static <T> Page<T> page(NavigableMap<String, T> sorted, String prefix, Optional<String> cursor) {
        List<T> items = new ArrayList<>();
        for (Map.Entry<String, T> entry :
                sorted.tailMap(cursor.orElse(prefix), true).entrySet()) {
            if (!entry.getKey().startsWith(prefix)) {
                break;
            }
            if (items.size() == PAGE) {
                return new Page<>(items, Optional.of(entry.getKey()));
            }
            items.add(entry.getValue());
        }
        return new Page<>(items, Optional.empty());
    }

    @Override
    public void close() {}
}
