package io.counters.postgresql;

import static io.counters.postgresql.Sql.CELL;
import static io.counters.postgresql.Sql.MARK;
import static io.counters.postgresql.Sql.bytes;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.counters.jdbc.Place;
import io.counters.jdbc.Row;
import io.counters.jdbc.Rows;
import io.counters.jdbc.StoredMark;
import io.counters.jdbc.Tables;
import io.counters.spi.Cell;
import io.counters.spi.Deadline;
import io.counters.spi.ItemResult;
import io.counters.spi.Lookup;
import io.counters.support.Cursors;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The statements beside the atomic step. A join is lateral and limited, so that it probes the index for each item. */
record PostgresqlTables(Database database) implements Tables {
    private static final String FIND = "SELECT c.*, m.* FROM unnest(?::bytea[], ?::bytea[]) w(key, name)"
            + " JOIN LATERAL (SELECT " + CELL + " FROM counters_cells WHERE key = w.key LIMIT 1) c ON true"
            + " LEFT JOIN LATERAL (SELECT " + MARK + " FROM counters_marks"
            + " WHERE (key, epoch, name) = (c.key, c.epoch, w.name) LIMIT 1) m ON true";
    private static final String MARKED = "SELECT w.key FROM unnest(?::bytea[], ?::bigint[]) w(key, epoch),"
            + " LATERAL (SELECT FROM counters_marks WHERE (key, epoch) = (w.key, w.epoch) LIMIT 1) m";
    private static final String CELLS =
            "SELECT " + CELL + " FROM counters_cells WHERE key >= ? AND key < ? ORDER BY key LIMIT " + PAGE;
    private static final String MARKS_UNDER = "SELECT " + MARK + " FROM counters_marks"
            + " WHERE (key, epoch, name) >= (?, ?, ?) AND key < ? ORDER BY key, epoch, name LIMIT " + PAGE;
    private static final String MARKS_OF_CELL = "SELECT " + MARK + " FROM counters_marks"
            + " WHERE key = ? AND epoch = ? AND name >= ? ORDER BY name LIMIT " + PAGE;
    private static final String DELETE_MARKS_AT =
            "WITH gone AS (DELETE FROM counters_marks WHERE ctid = ANY (ARRAY(%s)) RETURNING 1) SELECT count(*) FROM gone";
    private static final String DELETE_CELL = "DELETE FROM counters_cells WHERE key = ? AND epoch = ? AND format = 1;"
            + "SELECT " + CELL + " FROM counters_cells WHERE key = ? AND format <> 1;"
            + DELETE_MARKS_AT.formatted("SELECT ctid FROM counters_marks WHERE key = ? AND epoch = ?"
                    + " AND NOT EXISTS (SELECT FROM counters_cells WHERE key = ? AND format <> 1)"
                    + " ORDER BY name LIMIT " + PAGE + " FOR UPDATE")
            + ";" + Notices.SEND;
    private static final String DELETE_MARKS = DELETE_MARKS_AT.formatted(
            "SELECT m.ctid FROM unnest(?::bytea[], ?::bigint[], ?::bytea[], ?::bigint[]) w(key, epoch, name, expiry),"
                    + " LATERAL (SELECT ctid FROM counters_marks WHERE (key, epoch, name) = (w.key, w.epoch, w.name)"
                    + " AND expires_at IS NOT DISTINCT FROM w.expiry LIMIT 1 FOR UPDATE SKIP LOCKED) m");

    /** The column at which a found row's mark begins. */
    private static final int MARK_COLUMN = 8;

    @Override
    public List<ItemResult<Optional<Found>>> find(List<Lookup> lookups, Deadline deadline) {
        List<byte[]> keys = new ArrayList<>();
        List<byte[]> names = new ArrayList<>();
        for (Lookup lookup : lookups) {
            byte[] key = bytes(lookup.key());
            for (String name : lookup.marks()) {
                keys.add(key);
                names.add(bytes(name));
            }
        }
        // Past the end of the names, a key is looked up with none.
        lookups.stream().filter(lookup -> lookup.marks().isEmpty()).forEach(lookup -> keys.add(bytes(lookup.key())));
        Map<String, List<Row>> byKey =
                database.read(FIND, deadline, keys.toArray(byte[][]::new), names.toArray(byte[][]::new)).stream()
                        .collect(groupingBy(row -> row.text(0)));
        return lookups.stream()
                .map(lookup -> ItemResult.of(
                        () -> Optional.ofNullable(byKey.get(lookup.key())).map(PostgresqlTables::found)))
                .toList();
    }

    private static Found found(List<Row> rows) {
        return new Found(
                rows.get(0),
                rows.stream()
                        .filter(row -> row.isText(MARK_COLUMN))
                        .map(row -> row.from(MARK_COLUMN))
                        .toList());
    }

    @Override
    public List<ItemResult<Boolean>> haveMarks(List<Cell> cells, Deadline deadline) {
        byte[][] keys = cells.stream().map(cell -> bytes(cell.key())).toArray(byte[][]::new);
        long[] epochs = cells.stream().mapToLong(Cell::epoch).toArray();
        Set<String> marked = database.read(MARKED, deadline, keys, epochs).stream()
                .map(row -> row.text(0))
                .collect(toSet());
        return cells.stream()
                .map(cell -> ItemResult.of(() -> marked.contains(cell.key())))
                .toList();
    }

    @Override
    public List<Row> cellsUnder(String prefix, byte[] from, Deadline deadline) {
        return database.read(CELLS, deadline, from, Cursors.endOf(prefix));
    }

    @Override
    public List<Row> marksUnder(String prefix, Place from, Deadline deadline) {
        return database.read(MARKS_UNDER, deadline, from.key(), from.epoch(), from.name(), Cursors.endOf(prefix));
    }

    @Override
    public List<Row> marksOfCell(Place from, Deadline deadline) {
        return database.read(MARKS_OF_CELL, deadline, from.key(), from.epoch(), from.name());
    }

    @Override
    public int deleteCell(String key, long epoch, Deadline deadline) {
        byte[] bytes = bytes(key);
        String[] notices = Notices.of(key).stream().toArray(String[]::new);
        List<List<Row>> results = database.write(
                DELETE_CELL,
                Database.patientWait(deadline),
                deadline,
                bytes,
                epoch,
                bytes,
                bytes,
                epoch,
                bytes,
                notices);
        // A row of another format was left alone, and decoding it says why.
        results.get(0).forEach(row -> Rows.cell(row.withBytesAsText()));
        return (int) results.get(1).get(0).number(0);
    }

    @Override
    public int deleteMarks(List<StoredMark> marks, Deadline deadline) {
        List<List<Row>> results = database.write(
                DELETE_MARKS,
                Database.SHORT_WAIT_MILLIS,
                deadline,
                marks.stream().map(read -> bytes(read.key())).toArray(byte[][]::new),
                marks.stream().mapToLong(StoredMark::epoch).toArray(),
                marks.stream().map(read -> bytes(read.mark().name())).toArray(byte[][]::new),
                marks.stream()
                        .map(read -> read.mark()
                                .expiresAt()
                                .map(Instant::toEpochMilli)
                                .orElse(null))
                        .toArray(Long[]::new));
        return (int) results.get(0).get(0).number(0);
    }
}
