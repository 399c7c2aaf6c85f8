package io.counters.sqlite;

import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.spi.Cell;
import io.counters.spi.CellRecord;
import io.counters.spi.Change;
import io.counters.spi.DamagedRecord;
import io.counters.spi.Deadline;
import io.counters.spi.ItemResult;
import io.counters.spi.Lookup;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Page;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.ScanListener;
import io.counters.spi.Snapshot;
import io.counters.spi.Store;
import io.counters.sqlite.Database.Work;
import io.counters.sqlite.Tables.Place;
import io.counters.sqlite.Tables.PlacedMark;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import javax.sql.DataSource;

/** Keeps cells in two tables of a SQLite file. A write returns once it is synced to the disk. Thread-safe. */
public final class SqliteStore implements Store {
    /** Enough to make the sync a small part of a transaction, and few enough that other processes get their turn. */
    private static final int BATCH_SIZE = 200;

    private static final int MARKS_PER_DELETION = 100;

    private final String location;
    private final Database database;
    private final WriteQueue writes;

    SqliteStore(String location, Sessions sessions) {
        this.location = location;
        this.database = new Database(sessions);
        this.writes = new WriteQueue(database);
    }

    /** Returns the store that {@code sqlite:PATH} opens, also for a path that no URI can spell. Does no I/O. */
    public static SqliteStore at(Path path) {
        Path file = path.toAbsolutePath();
        return new SqliteStore("sqlite:" + file.normalize(), new OwnSessions(file));
    }

    /**
     * Returns a store in the application's own database, which must be a file. Does no I/O. The first request switches
     * the file to write-ahead logging and adds the tables {@code counters_cells} and {@code counters_marks}.
     *
     * <p>A connection is borrowed for each transaction, and returned with its settings as they were, so the source
     * should be a pool. The store never closes the source, and never joins the application's transactions.
     */
    public static SqliteStore using(DataSource source) {
        // The file's name is not known without I/O, and two files must never share a location.
        return new SqliteStore("sqlite:data-source-" + UUID.randomUUID(), new BorrowedSessions(source));
    }

    @Override
    public String scheme() {
        return "sqlite";
    }

    @Override
    public String location() {
        return location;
    }

    @Override
    public int batchSize() {
        return BATCH_SIZE;
    }

    @Override
    public Cell create(NewCell cell, Deadline deadline) {
        return writes.write(deadline, creating(cell));
    }

    @Override
    public List<ItemResult<Cell>> createAll(List<NewCell> cells, Deadline deadline) {
        return Batch.run(
                cells.stream().map(SqliteStore::creating).toList(), deadline, work -> writes.write(deadline, work));
    }

    private static Work<Cell> creating(NewCell cell) {
        return session -> {
            Optional<Cell> existing = Tables.cell(session, cell.key());
            if (existing.isPresent()) {
                return existing.get();
            }
            Cell created = cell.withNewEpoch();
            Tables.insert(session, created);
            return created;
        };
    }

    @Override
    public Outcome apply(Change change, Deadline deadline) {
        return writes.write(deadline, applying(change));
    }

    @Override
    public List<ItemResult<Outcome>> applyAll(List<Change> changes, Deadline deadline) {
        return Batch.run(
                changes.stream().map(SqliteStore::applying).toList(), deadline, work -> writes.write(deadline, work));
    }

    private static Work<Outcome> applying(Change change) {
        return session -> {
            CellRecord found = Tables.cellRecord(session, change.key()).orElse(null);
            if (found == null) {
                return new Outcome.Gone();
            }
            Set<String> names = change.condition().absentMarks();
            CellRecord.Step step = found.step(change, Tables.marksNamed(session, found.cell(), names));
            if (step instanceof CellRecord.Write write) {
                Tables.update(session, write);
            }
            return step.outcome();
        };
    }

    @Override
    public Map<String, Cell> read(Set<String> keys, Deadline deadline) {
        return database.read(deadline, Map.of(), session -> {
            Map<String, Cell> cells = new HashMap<>();
            for (String key : keys) {
                Tables.cell(session, key).ifPresent(cell -> cells.put(key, cell));
            }
            return cells;
        });
    }

    @Override
    public Optional<Snapshot> snapshot(String key, Set<String> marks, Deadline deadline) {
        return database.read(deadline, Optional.empty(), finding(key, marks));
    }

    @Override
    public List<ItemResult<Optional<Snapshot>>> snapshotAll(List<Lookup> lookups, Deadline deadline) {
        List<ItemResult<Optional<Snapshot>>> absent =
                Collections.nCopies(lookups.size(), new ItemResult.Answered<>(Optional.empty()));
        return Batch.run(
                lookups.stream()
                        .map(lookup -> finding(lookup.key(), lookup.marks()))
                        .toList(),
                deadline,
                work -> database.read(deadline, absent, work));
    }

    private static Work<Optional<Snapshot>> finding(String key, Set<String> marks) {
        return session -> {
            Cell cell = Tables.cell(session, key).orElse(null);
            return cell == null
                    ? Optional.empty()
                    : Optional.of(new Snapshot(cell, Tables.marksNamed(session, cell, marks)));
        };
    }

    @Override
    public Page<Cell> cells(String prefix, Optional<String> cursor, Deadline deadline) {
        return readableCells(prefix, cursor, DamagedRecord::raise, deadline);
    }

    @Override
    public Page<Cell> readableCells(String prefix, Optional<String> cursor, ScanListener listener, Deadline deadline) {
        return page(session -> Tables.cells(session, prefix, cursor.orElse(prefix)), listener, deadline);
    }

    @Override
    public List<ItemResult<Boolean>> mayHaveMarks(List<Cell> cells, Deadline deadline) {
        List<ItemResult<Boolean>> none = Collections.nCopies(cells.size(), new ItemResult.Answered<>(false));
        return Batch.run(
                cells.stream()
                        .<Work<Boolean>>map(cell -> session -> Tables.hasMarks(session, cell))
                        .toList(),
                deadline,
                work -> database.read(deadline, none, work));
    }

    @Override
    public Page<Mark> marks(String key, long epoch, Optional<String> cursor, Deadline deadline) {
        Place from = new Place(key, epoch, cursor.orElse(""));
        return page(session -> Tables.marksOfCell(session, from), DamagedRecord::raise, deadline);
    }

    private <T> Page<T> page(Work<Scan<T>> query, ScanListener listener, Deadline deadline) {
        Scan<T> scan = database.read(deadline, Scan.empty(), query);
        scan.damaged().forEach(listener::damaged);
        return new Page<>(scan.sound(), scan.next());
    }

    @Override
    public boolean remove(String key, long epoch, Deadline deadline) {
        int deleted = writes.write(deadline, session -> {
            if (Tables.cell(session, key).filter(cell -> cell.epoch() == epoch).isPresent()) {
                Tables.deleteCell(session, key);
            }
            return Tables.deleteMarks(session, key, epoch);
        });
        try {
            while (deleted == Tables.PAGE && !deadline.hasPassed()) {
                deleted = writes.write(deadline, session -> Tables.deleteMarks(session, key, epoch));
            }
        } catch (StoreUnavailableException | OutcomeUnknownException | StoreRejectedException e) {
            // The cell is gone, so this call must not report that nothing was written.
            return false;
        }
        return deleted < Tables.PAGE;
    }

    @Override
    public Reclaimed reclaim(String prefix, Instant now, Optional<String> cursor, Deadline deadline) {
        return reclaimWithin(prefix, ReclaimScope.ALL, now, cursor, DamagedRecord::raise, deadline);
    }

    @Override
    public Reclaimed reclaimWithin(
            String prefix,
            ReclaimScope scope,
            Instant now,
            Optional<String> cursor,
            ScanListener listener,
            Deadline deadline) {
        Place from = cursor.map(Place::ofCursor).orElse(Place.first(prefix));
        // Found in a read and deleted a few at a time, since a write holds up every other.
        Scan<PlacedMark> dead = database.read(deadline, Scan.empty(), session -> {
            Scan<PlacedMark> page = Tables.marksUnder(session, prefix, from);
            long cells = page.sound().stream()
                    .map(mark -> mark.place().key())
                    .distinct()
                    .count();
            listener.read(page.sound().size() + (int) cells);
            return DeadMarks.among(page, scope, now, session);
        });
        dead.damaged().forEach(listener::damaged);
        long removed = 0;
        for (int start = 0; start < dead.sound().size(); start += MARKS_PER_DELETION) {
            List<PlacedMark> some =
                    dead.sound().subList(start, Math.min(dead.sound().size(), start + MARKS_PER_DELETION));
            try {
                removed += writes.write(deadline, deleting(some));
            } catch (StoreUnavailableException | StoreRejectedException e) {
                if (start == 0) {
                    throw e;
                }
                // Some have gone, so this call must not report that nothing was written.
                return new Reclaimed(removed, Optional.of(some.get(0).place().cursor()));
            }
        }
        listener.read(dead.sound().size());
        return new Reclaimed(removed, dead.next());
    }

    private static Work<Integer> deleting(List<PlacedMark> marks) {
        return session -> {
            int deleted = 0;
            for (PlacedMark mark : marks) {
                deleted += Tables.deleteMark(session, mark);
            }
            return deleted;
        };
    }

    @Override
    public void close() {
        database.close();
    }
}
