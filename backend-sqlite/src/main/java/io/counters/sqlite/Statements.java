package io.counters.sqlite;

import static io.counters.jdbc.Tables.PAGE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.jdbc.Place;
import io.counters.jdbc.Row;
import io.counters.jdbc.Rows;
import io.counters.jdbc.Session;
import io.counters.jdbc.StoredMark;
import io.counters.jdbc.Tables.Found;
import io.counters.spi.Cell;
import io.counters.spi.CellRecord;
import io.counters.spi.Lookup;
import io.counters.spi.Mark;
import io.counters.spi.Receipts;
import io.counters.spi.StoredFormat;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The stored layout, and every statement on it. */
final class Statements {
    // A cell's receipts are in its row and only its key is indexed, so that a plain add writes one page.
    static final List<String> SCHEMA = List.of("""
            CREATE TABLE IF NOT EXISTS counters_cells (
              key TEXT NOT NULL PRIMARY KEY,
              format INTEGER NOT NULL,
              epoch INTEGER NOT NULL,
              value INTEGER NOT NULL,
              attributes TEXT NOT NULL,
              created_at TEXT NOT NULL,
              updated_at TEXT NOT NULL,
              expires_at TEXT,
              receipts TEXT NOT NULL
            )""", """
            CREATE TABLE IF NOT EXISTS counters_marks (
              key TEXT NOT NULL,
              epoch INTEGER NOT NULL,
              name TEXT NOT NULL,
              delta INTEGER NOT NULL,
              result INTEGER,
              expires_at TEXT,
              PRIMARY KEY (key, epoch, name)
            ) WITHOUT ROWID""");

    private static final String CELL = "key, format, epoch, value, attributes, created_at, updated_at, expires_at";
    private static final String MARK = "key, epoch, name, delta, result, expires_at";
    /** Takes a prefix's {@link #end}. A blob sorts after every text. */
    private static final String BEFORE_END = " AND key < coalesce(?, x'')";

    private Statements() {}

    static boolean tablesExist(Session session) throws SQLException {
        return !session.query("SELECT 1 FROM sqlite_master WHERE name IN ('counters_cells', 'counters_marks')")
                .isEmpty();
    }

    static Optional<Cell> cell(Session session, String key) throws SQLException {
        return cellRow(session, key).map(Rows::cell);
    }

    private static Optional<Row> cellRow(Session session, String key) throws SQLException {
        return session.query("SELECT " + CELL + " FROM counters_cells WHERE key = ?", key).stream()
                .findAny();
    }

    static Optional<Found> find(Session session, Lookup lookup) throws SQLException {
        Row row = cellRow(session, lookup.key()).orElse(null);
        if (row == null) {
            return Optional.empty();
        }
        return Optional.of(new Found(
                row, lookup.marks().isEmpty() ? List.of() : marksNamed(session, Rows.cell(row), lookup.marks())));
    }

    static Optional<CellRecord> cellRecord(Session session, String key) throws SQLException {
        return session.query("SELECT " + CELL + ", receipts FROM counters_cells WHERE key = ?", key).stream()
                .findAny()
                .map(row -> new CellRecord(
                        Rows.cell(row), Rows.inCell(row, () -> StoredFormat.parseReceipts(row.text(8)))));
    }

    static List<Row> cellsUnder(Session session, String prefix, String from) throws SQLException {
        String sql =
                "SELECT " + CELL + " FROM counters_cells WHERE key >= ?" + BEFORE_END + " ORDER BY key LIMIT " + PAGE;
        return within(prefix, session.query(sql, from, end(prefix)));
    }

    static void insert(Session session, Cell cell) throws SQLException {
        session.update(
                "INSERT INTO counters_cells (" + CELL + ", receipts) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                cell.key(),
                StoredFormat.VERSION,
                cell.epoch(),
                cell.value(),
                StoredFormat.fieldsText(cell.attributes()),
                cell.createdAt().toString(),
                cell.updatedAt().toString(),
                cell.expiresAt().map(Instant::toString).orElse(null),
                StoredFormat.receiptsText(Receipts.NONE));
    }

    static void update(Session session, CellRecord.Write write) throws SQLException {
        Cell cell = write.next().cell();
        session.update(
                "UPDATE counters_cells SET value = ?, attributes = ?, updated_at = ?, expires_at = ?, receipts = ?"
                        + " WHERE key = ?",
                cell.value(),
                StoredFormat.fieldsText(cell.attributes()),
                cell.updatedAt().toString(),
                cell.expiresAt().map(Instant::toString).orElse(null),
                StoredFormat.receiptsText(write.next().receipts()),
                cell.key());
        for (Mark mark : write.marks()) {
            session.update(
                    "REPLACE INTO counters_marks (" + MARK + ") VALUES (?, ?, ?, ?, ?, ?)",
                    cell.key(),
                    cell.epoch(),
                    mark.name(),
                    mark.delta(),
                    mark.result().isPresent() ? mark.result().getAsLong() : null,
                    mark.expiresAt().map(Instant::toString).orElse(null));
        }
    }

    static void deleteCell(Session session, String key) throws SQLException {
        session.update("DELETE FROM counters_cells WHERE key = ?", key);
    }

    static boolean hasMarks(Session session, Cell cell) throws SQLException {
        String sql = "SELECT 1 FROM counters_marks WHERE key = ? AND epoch = ? LIMIT 1";
        return !session.query(sql, cell.key(), cell.epoch()).isEmpty();
    }

    static List<Row> marksNamed(Session session, Cell cell, Set<String> names) throws SQLException {
        String sql = "SELECT " + MARK + " FROM counters_marks WHERE key = ? AND epoch = ? AND name = ?";
        List<Row> marks = new ArrayList<>();
        for (String name : names) {
            marks.addAll(session.query(sql, cell.key(), cell.epoch(), name));
        }
        return marks;
    }

    static List<Row> marksOfCell(Session session, Place from) throws SQLException {
        String sql = "SELECT " + MARK + " FROM counters_marks WHERE key = ? AND epoch = ? AND name >= ?"
                + " ORDER BY name LIMIT " + PAGE;
        return session.query(sql, text(from.key()), from.epoch(), text(from.name()));
    }

    static List<Row> marksUnder(Session session, String prefix, Place from) throws SQLException {
        String sql = "SELECT " + MARK + " FROM counters_marks WHERE (key, epoch, name) >= (?, ?, ?)" + BEFORE_END
                + " ORDER BY key, epoch, name LIMIT " + PAGE;
        return within(prefix, session.query(sql, text(from.key()), from.epoch(), text(from.name()), end(prefix)));
    }

    /** Deletes a mark, unless it has been written anew since it was read, and returns how many went. */
    static int deleteMark(Session session, StoredMark read) throws SQLException {
        String where = " FROM counters_marks WHERE key = ? AND epoch = ? AND name = ?";
        String name = read.mark().name();
        List<Row> rows = session.query("SELECT " + MARK + where, read.key(), read.epoch(), name);
        return rows.stream().map(Rows::mark).anyMatch(read::equals)
                ? session.update("DELETE" + where, read.key(), read.epoch(), name)
                : 0;
    }

    /** Deletes a page of one incarnation's marks, and returns how many there were. */
    static int deleteMarks(Session session, String key, long epoch) throws SQLException {
        String sql = "DELETE FROM counters_marks WHERE key = ?1 AND epoch = ?2 AND name IN"
                + " (SELECT name FROM counters_marks WHERE key = ?1 AND epoch = ?2 LIMIT " + PAGE + ")";
        return session.update(sql, key, epoch);
    }

    /** Returns where the keys of a whole kind end, so that a scan that finds few does not read a page of the next kind. */
    private static @Nullable String end(String prefix) {
        return prefix.endsWith("/") ? prefix.substring(0, prefix.length() - 1) + '0' : null;
    }

    // Not LIKE or GLOB: they have wildcards, and stop at a NUL. A key that is no text sorts last.
    private static List<Row> within(String prefix, List<Row> rows) {
        return rows.stream()
                .takeWhile(row -> row.isText(0) && row.text(0).startsWith(prefix))
                .toList();
    }

    private static String text(byte[] bytes) {
        return new String(bytes, UTF_8);
    }
}
