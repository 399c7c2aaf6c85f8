package io.counters.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.spi.Cell;
import io.counters.spi.Deadline;
import io.counters.spi.ItemResult;
import io.counters.spi.Lookup;
import io.counters.spi.Mark;
import io.counters.spi.Page;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.ScanListener;
import io.counters.spi.Snapshot;
import io.counters.support.AbstractBatchStore;
import io.counters.support.Batches;
import io.counters.support.Cursors;
import io.counters.support.Damage;
import io.counters.support.Leftovers;
import io.counters.support.ReclaimRules;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A store in two SQL tables. A subclass creates cells and takes the atomic step. */
public abstract class JdbcStore extends AbstractBatchStore {
    /** Enough to make the sync a small part of a transaction, and few enough that other processes get their turn. */
    private static final int BATCH_SIZE = 200;

    /** Few, since a deletion can hold up other writes. */
    private static final int MARKS_PER_DELETION = 100;

    private final Tables tables;

    /** Takes what {@link #scheme} and {@link #location} return, and the database's statements. */
    protected JdbcStore(String scheme, String location, Tables tables) {
        super(scheme, location);
        this.tables = tables;
    }

    @Override
    public int batchSize() {
        return BATCH_SIZE;
    }

    @Override
    public List<ItemResult<Optional<Snapshot>>> snapshotAll(List<Lookup> lookups, Deadline deadline) {
        return tables.find(lookups, deadline).stream()
                .map(result -> ItemResult.of(() -> result.get().map(rows -> Rows.snapshot(rows.cell(), rows.marks()))))
                .toList();
    }

    @Override
    public List<ItemResult<Boolean>> mayHaveMarks(List<Cell> cells, Deadline deadline) {
        return tables.haveMarks(cells, deadline);
    }

    @Override
    public Page<Cell> readableCells(String prefix, Optional<String> cursor, ScanListener listener, Deadline deadline) {
        byte[] from = cursor.map(text -> Cursors.parts(text).get(0)).orElse(prefix.getBytes(UTF_8));
        List<Row> rows = tables.cellsUnder(prefix, from, deadline);
        return new Page<>(
                Damage.readable(rows, row -> row.label(0), listener, Rows::cell),
                Cursors.next(rows, Tables.PAGE, last -> Cursors.of(Cursors.after(last.bytes(0)))));
    }

    @Override
    public Page<Mark> marks(String key, long epoch, Optional<String> cursor, Deadline deadline) {
        List<Row> rows = tables.marksOfCell(cursor.map(Place::ofCursor).orElse(Place.of(key, epoch, "")), deadline);
        return new Page<>(rows.stream().map(row -> Rows.mark(row).mark()).toList(), after(rows));
    }

    @Override
    public boolean remove(String key, long epoch, Deadline deadline) {
        // The first page goes with the cell, and its failure must not pass for marks that are left.
        return tables.deleteCell(key, epoch, deadline) < Tables.PAGE
                || Leftovers.remove(true, cursor -> removePage(key, epoch, deadline), deadline);
    }

    private Reclaimed removePage(String key, long epoch, Deadline deadline) {
        int deleted = tables.deleteCell(key, epoch, deadline);
        return new Reclaimed(deleted, deleted < Tables.PAGE ? Optional.empty() : Optional.of("more"));
    }

    @Override
    public Reclaimed reclaimWithin(
            String prefix,
            ReclaimScope scope,
            Instant now,
            Optional<String> cursor,
            ScanListener listener,
            Deadline deadline) {
        Place from = cursor.map(Place::ofCursor).orElse(Place.first(prefix.getBytes(UTF_8)));
        List<Row> rows = tables.marksUnder(prefix, from, deadline);
        List<StoredMark> marks = Damage.readable(rows, row -> row.label(0), listener, Rows::mark);
        List<String> keys = marks.stream().map(StoredMark::key).distinct().toList();
        Map<String, Row> cells = cellRows(keys, deadline);
        ReclaimRules rules = new ReclaimRules(
                keys, key -> Optional.ofNullable(cells.get(key)).map(Rows::cell), scope, listener);
        List<StoredMark> dead = marks.stream()
                .filter(found -> rules.isDead(found.key(), found.epoch(), found.mark(), now))
                .toList();
        listener.read(marks.size() + keys.size() + dead.size());
        return Leftovers.reclaim(
                Batches.split(dead, MARKS_PER_DELETION),
                some -> new Reclaimed(tables.deleteMarks(some, deadline), Optional.empty()),
                some -> at(some.get(0)),
                after(rows),
                deadline);
    }

    private Map<String, Row> cellRows(List<String> keys, Deadline deadline) {
        Map<String, Row> cells = new HashMap<>();
        List<Lookup> lookups =
                keys.stream().map(key -> new Lookup(key, Set.of())).toList();
        for (ItemResult<Optional<Tables.Found>> result : tables.find(lookups, deadline)) {
            result.get().ifPresent(found -> cells.put(found.cell().text(0), found.cell()));
        }
        return cells;
    }

    private static Optional<String> at(StoredMark stored) {
        return Optional.of(
                Place.of(stored.key(), stored.epoch(), stored.mark().name()).cursor());
    }

    private static Optional<String> after(List<Row> marks) {
        return Cursors.next(marks, Tables.PAGE, last -> Place.after(last).cursor());
    }
}
