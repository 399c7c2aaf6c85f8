package io.counters.hbase;

import io.counters.spi.Cell;
import io.counters.spi.CellRecord;
import io.counters.spi.Mark;
import io.counters.spi.StoredFormat;
import io.counters.support.Damage;
import io.counters.support.FieldEncoding;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * A cell as a row of text columns, with one more column for each mark.
 *
 * <p>HBase can make a write depend on just one column cheaply. That is {@code c:value}: the number, so that a hand
 * edit is noticed, and after it a random stamp that each write renews, so that every other change is.
 */
final class Layout {
    static final byte[] CELL_FAMILY = Bytes.toBytes("c");
    static final byte[] MARK_FAMILY = Bytes.toBytes("m");
    static final byte[] VALUE = Bytes.toBytes("value");
    private static final byte[] FIELDS = Bytes.toBytes("fields");
    private static final byte[] RECEIPTS = Bytes.toBytes("receipts");
    private static final FieldEncoding ENCODING = new FieldEncoding("a.", Instant::toString, Instant::parse);
    private static final SecureRandom STAMPS = new SecureRandom();

    /** A mark, and the incarnation that it belongs to. */
    record MarkColumn(Mark mark, long epoch) {}

    private Layout() {}

    static String newValueText(long value) {
        return value + " #" + HexFormat.of().toHexDigits(STAMPS.nextLong());
    }

    static boolean isStamped(String valueText) {
        return valueText.contains("#");
    }

    static Put put(byte[] row, long timestamp, CellRecord stored, String valueText) {
        return new Put(row, timestamp)
                .addColumn(CELL_FAMILY, FIELDS, bytes(ENCODING.fields(stored.cell())))
                .addColumn(CELL_FAMILY, RECEIPTS, Bytes.toBytes(StoredFormat.receiptsText(stored.receipts())))
                .addColumn(CELL_FAMILY, VALUE, Bytes.toBytes(valueText));
    }

    static void addMark(Put put, long epoch, Mark mark) {
        Map<String, String> fields = ENCODING.fields(mark);
        fields.put("epoch", Long.toString(epoch));
        put.addColumn(MARK_FAMILY, Bytes.toBytes(mark.name()), bytes(fields));
    }

    static Optional<Row> row(Result result) {
        if (result.isEmpty() || !CellUtil.matchingFamily(result.rawCells()[0], CELL_FAMILY)) {
            return Optional.empty();
        }
        String key = RowKeys.keyOf(result.getRow());
        Version version = Damage.named(() -> RowKeys.place(result.getRow()), () -> version(key, result));
        long timestamp = result.getColumnLatestCell(CELL_FAMILY, VALUE).getTimestamp();
        return Optional.of(
                new Row(version, timestamp, marks(result, version.cell().epoch())));
    }

    private static Version version(String key, Result result) {
        Cell cell = ENCODING.cell(key, StoredFormat.parseFields(text(result, FIELDS)));
        String valueText = text(result, VALUE);
        long value = Long.parseLong(valueText.split("#", 2)[0].strip());
        return new Version(
                new CellRecord(cell.withValue(value), StoredFormat.parseReceipts(text(result, RECEIPTS))), valueText);
    }

    static List<org.apache.hadoop.hbase.Cell> columns(Result result) {
        return result.isEmpty() ? List.of() : result.listCells();
    }

    /** Returns the marks in this result that belong to this incarnation, by name. */
    static Map<String, Mark> marks(Result result, long epoch) {
        Map<String, Mark> marks = new HashMap<>();
        for (var column : columns(result)) {
            if (CellUtil.matchingFamily(column, MARK_FAMILY)) {
                MarkColumn found = mark(column);
                if (found.epoch() == epoch) {
                    marks.put(found.mark().name(), found.mark());
                }
            }
        }
        return marks;
    }

    static MarkColumn mark(org.apache.hadoop.hbase.Cell column) {
        return Damage.named(
                () -> RowKeys.place(CellUtil.cloneRow(column)) + ", column \"m:"
                        + Bytes.toStringBinary(CellUtil.cloneQualifier(column)) + "\"",
                () -> parseMark(column));
    }

    private static MarkColumn parseMark(org.apache.hadoop.hbase.Cell column) {
        Map<String, String> fields = StoredFormat.parseFields(Bytes.toString(CellUtil.cloneValue(column)));
        Mark mark = ENCODING.mark(Bytes.toString(CellUtil.cloneQualifier(column)), fields);
        return new MarkColumn(mark, FieldEncoding.number(fields, "epoch"));
    }

    private static String text(Result result, byte[] column) {
        return Bytes.toString(Objects.requireNonNull(result.getValue(CELL_FAMILY, column), "a column is missing"));
    }

    // Colons need no escape, and times read better without one.
    private static byte[] bytes(Map<String, String> fields) {
        return Bytes.toBytes(StoredFormat.fieldsText(fields).replace("%3A", ":"));
    }
}
