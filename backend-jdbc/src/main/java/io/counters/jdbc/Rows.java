package io.counters.jdbc;

import io.counters.spi.Cell;
import io.counters.spi.Mark;
import io.counters.spi.Snapshot;
import io.counters.spi.StoredFormat;
import io.counters.support.Damage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Decodes the rows of {@code counters_cells} and {@code counters_marks}, and rejects a damaged one by its table and key.
 * A time is ISO 8601 text or milliseconds since 1970, and attributes are {@link StoredFormat#fieldsText}.
 */
public final class Rows {
    private Rows() {}

    /** Reads {@code key, format, epoch, value, attributes, created_at, updated_at, expires_at}. */
    public static Cell cell(Row row) {
        return inCell(row, () -> {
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

    /** Runs a decoder of further columns of a cell's row. */
    public static <T> T inCell(Row row, Supplier<T> decoder) {
        return Damage.named(() -> "in counters_cells at the key " + Damage.quoted(row.label(0)), decoder);
    }

    /** Reads {@code key, epoch, name, delta, result, expires_at}. */
    public static StoredMark mark(Row row) {
        return Damage.named(
                () -> "in counters_marks at the key " + Damage.quoted(row.label(0))
                        + (row.isText(2) ? " and the name " + Damage.quoted(row.text(2)) : ""),
                () -> new StoredMark(
                        row.text(0),
                        row.number(1),
                        new Mark(row.text(2), row.number(3), row.optionalNumber(4), row.optionalTime(5))));
    }

    /** Reads a cell and some of its marks. */
    public static Snapshot snapshot(Row cell, List<Row> marks) {
        return new Snapshot(cell(cell), marksByName(marks));
    }

    /** Reads marks of one cell. */
    public static Map<String, Mark> marksByName(List<Row> rows) {
        Map<String, Mark> marks = new HashMap<>();
        for (Row row : rows) {
            Mark mark = mark(row).mark();
            marks.put(mark.name(), mark);
        }
        return marks;
    }
}
