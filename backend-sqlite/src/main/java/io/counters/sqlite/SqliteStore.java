package io.counters.sqlite;

import io.counters.jdbc.JdbcStore;
import io.counters.jdbc.Row;
import io.counters.jdbc.Rows;
import io.counters.spi.Cell;
import io.counters.spi.CellRecord;
import io.counters.spi.Change;
import io.counters.spi.Deadline;
import io.counters.spi.ItemResult;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.sqlite.Database.Work;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import javax.sql.DataSource;

/** Keeps cells in two tables of a SQLite file. A write returns once it is synced to the disk. Thread-safe. */
public final class SqliteStore extends JdbcStore {
    private final Database database;
    private final WriteQueue writes;

    private SqliteStore(String location, Database database) {
        this(location, new SqliteTables(database, new WriteQueue(database)));
    }

    private SqliteStore(String location, SqliteTables tables) {
        super("sqlite", location, tables);
        this.database = tables.database();
        this.writes = tables.writes();
    }

    /** Returns the store that {@code sqlite:PATH} opens, also for a path that no URI can spell. Does no I/O. */
    public static SqliteStore at(Path path) {
        Path file = path.toAbsolutePath();
        return new SqliteStore("sqlite:" + file.normalize(), Database.at(file));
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
        return new SqliteStore("sqlite:data-source-" + UUID.randomUUID(), Database.using(source));
    }

    @Override
    public Cell create(NewCell cell, Deadline deadline) {
        return writes.write(deadline, creating(cell));
    }

    @Override
    public List<ItemResult<Cell>> createAll(List<NewCell> cells, Deadline deadline) {
        return writeAll(cells.stream().map(SqliteStore::creating).toList(), deadline);
    }

    private static Work<Cell> creating(NewCell cell) {
        return session -> {
            Optional<Cell> existing = Statements.cell(session, cell.key());
            if (existing.isPresent()) {
                return existing.get();
            }
            Cell created = cell.withNewEpoch();
            Statements.insert(session, created);
            return created;
        };
    }

    @Override
    public Outcome apply(Change change, Deadline deadline) {
        return writes.write(deadline, applying(change));
    }

    @Override
    public List<ItemResult<Outcome>> applyAll(List<Change> changes, Deadline deadline) {
        return writeAll(changes.stream().map(SqliteStore::applying).toList(), deadline);
    }

    private static Work<Outcome> applying(Change change) {
        return session -> {
            CellRecord found = Statements.cellRecord(session, change.key()).orElse(null);
            if (found == null) {
                return new Outcome.Gone();
            }
            List<Row> marks = Statements.marksNamed(
                    session, found.cell(), change.condition().absentMarks());
            CellRecord.Step step = found.step(change, Rows.marksByName(marks));
            if (step instanceof CellRecord.Write write) {
                Statements.update(session, write);
            }
            return step.outcome();
        };
    }

    private <T> List<ItemResult<T>> writeAll(List<Work<T>> items, Deadline deadline) {
        return Batch.run(items, deadline, work -> writes.write(deadline, work));
    }

    @Override
    public void close() {
        database.close();
    }
}
