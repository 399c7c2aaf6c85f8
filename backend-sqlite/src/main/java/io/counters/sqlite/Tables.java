package io.counters.sqlite;

import io.counters.StoreRejectedException;
import io.counters.spi.Cell;
import io.counters.spi.CellRecord;
import io.counters.spi.Mark;
import io.counters.spi.Receipts;
import io.counters.spi.StoredFormat;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The stored layout, and every statement on it. */
final class Tables {
    static final int PAGE = 1_000;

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

    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    /** Where a mark is stored. */
    record Place(String key, long epoch, String name) {
        static Place first(String key) {
            return new Place(key, Long.MIN_VALUE, "");
        }

        static Place ofCursor(String cursor) {
            String[] parts = cursor.split(" ", 3);
            int keyLength = Integer.parseInt(parts[1]);
            return new Place(parts[2].substring(0, keyLength), Long.parseLong(parts[0]), parts[2].substring(keyLength));
        }

        String cursor() {
            return epoch + " " + key.length() + " " + key + name;
        }
    }

    record PlacedMark(Place place, Mark mark) {}

    private Tables() {}

    static boolean exist(Session session) throws SQLException {
        return !session.query("SELECT 1 FROM sqlite_master WHERE name IN ('counters_cells', 'counters_marks')")
                .isEmpty();
    }

    static Optional<Cell> cell(Session session, String key) throws SQLException {
        return session.query("SELECT " + CELL + " FROM counters_cells WHERE key = ?", key).stream()
                .findAny()
                .map(Tables::toCell);
    }

    static Optional<CellRecord> cellRecord(Session session, String key) throws SQLException {
        return session.query("SELECT " + CELL + ", receipts FROM counters_cells WHERE key = ?", key).stream()
                .findAny()
                .map(row -> new CellRecord(
                        toCell(row), decode(() -> whereIsCell(row), () -> StoredFormat.parseReceipts(row.text(8)))));
    }

    /** Returns a page of the prefix's cells, in order, starting at the key {@code from}. */
    static Scan<Cell> cells(Session session, String prefix, String from) throws SQLException {
        String sql =
                "SELECT " + CELL + " FROM counters_cells WHERE key >= ?" + BEFORE_END + " ORDER BY key LIMIT " + PAGE;
        return Scan.of(
                within(prefix, session.query(sql, from, end(prefix))), Tables::toCell, last -> after(last.text(0)));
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

    static Map<String, Mark> marksNamed(Session session, Cell cell, Set<String> names) throws SQLException {
        String sql = "SELECT " + MARK + " FROM counters_marks WHERE key = ? AND epoch = ? AND name = ?";
        Map<String, Mark> marks = new HashMap<>();
        for (String name : names) {
            session.query(sql, cell.key(), cell.epoch(), name).forEach(row -> marks.put(name, toMark(row)));
        }
        return marks;
    }

    /** Returns a page of one incarnation's marks, in order. */
    static Scan<Mark> marksOfCell(Session session, Place from) throws SQLException {
        String sql = "SELECT " + MARK + " FROM counters_marks WHERE key = ? AND epoch = ? AND name >= ?"
                + " ORDER BY name LIMIT " + PAGE;
        List<Row> rows = session.query(sql, from.key(), from.epoch(), from.name());
        return Scan.of(rows, Tables::toMark, last -> after(toMark(last).name()));
    }

    /** Returns a page of the marks under the prefix's keys, in order. */
    static Scan<PlacedMark> marksUnder(Session session, String prefix, Place from) throws SQLException {
        String sql = "SELECT " + MARK + " FROM counters_marks WHERE (key, epoch, name) >= (?, ?, ?)" + BEFORE_END
                + " ORDER BY key, epoch, name LIMIT " + PAGE;
        List<Row> rows = within(prefix, session.query(sql, from.key(), from.epoch(), from.name(), end(prefix)));
        return Scan.of(rows, Tables::toPlacedMark, last -> placeAfter(last).cursor());
    }

    /** A cursor cannot hold a damaged epoch or name, so after such a row the scan goes on at the next key. */
    private static Place placeAfter(Row mark) {
        return mark.isNumber(1) && mark.isText(2)
                ? new Place(mark.text(0), mark.number(1), after(mark.text(2)))
                : Place.first(after(mark.text(0)));
    }

    /** Returns the least text that sorts after this one. */
    private static String after(String text) {
        return text + '\0';
    }

    /** Deletes a mark, unless it has been written anew since it was read, and returns how many went. */
    static int deleteMark(Session session, PlacedMark read) throws SQLException {
        Place place = read.place();
        String where = " FROM counters_marks WHERE key = ? AND epoch = ? AND name = ?";
        List<Row> rows = session.query("SELECT " + MARK + where, place.key(), place.epoch(), place.name());
        return rows.stream().map(Tables::toMark).anyMatch(read.mark()::equals)
                ? session.update("DELETE" + where, place.key(), place.epoch(), place.name())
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

    private static Cell toCell(Row row) {
        return decode(() -> whereIsCell(row), () -> {
            StoredFormat.check(row.number(1));
            return new Cell(
                    row.text(0),
                    row.number(2),
                    row.number(3),
                    StoredFormat.parseFields(row.text(4)),
                    row.time(5),
                    row.time(6),
                    row.optionalTime(7));
        });
    }

    private static Mark toMark(Row row) {
        return decode(
                () -> whereIsMark(row),
                () -> new Mark(row.text(2), row.number(3), row.optionalNumber(4), row.optionalTime(5)));
    }

    private static PlacedMark toPlacedMark(Row row) {
        Place place = decode(() -> whereIsMark(row), () -> new Place(row.text(0), row.number(1), row.text(2)));
        return new PlacedMark(place, toMark(row));
    }

    private static <T> T decode(Supplier<String> where, Supplier<T> decoder) {
        try {
            return StoredFormat.decode(decoder);
        } catch (StoreRejectedException e) {
            throw new StoreRejectedException(where.get() + ", " + e.getMessage(), e);
        }
    }

    private static String whereIsCell(Row row) {
        return "in counters_cells at the key " + quoted(row.text(0));
    }

    private static String whereIsMark(Row row) {
        return "in counters_marks at the key " + quoted(row.text(0))
                + (row.isText(2) ? " and the name " + quoted(row.text(2)) : "");
    }

    private static String quoted(String text) {
        String escaped = UNPRINTABLE
                .matcher(text)
                .replaceAll(found -> String.format("\\\\u%04x", found.group().codePointAt(0)));
        return '"' + escaped + '"';
    }
}
