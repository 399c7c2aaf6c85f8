package io.counters.hbase;

import io.counters.spi.Cell;
import io.counters.spi.CellRecord;
import io.counters.spi.Mark;
import io.counters.spi.StoredFormat;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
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
    private static final String ATTRIBUTE = "a.";
    private static final SecureRandom STAMPS = new SecureRandom();

    private Layout() {}

    static String newValueText(long value) {
        return value + " #" + HexFormat.of().toHexDigits(STAMPS.nextLong());
    }

    static boolean isStamped(String valueText) {
        return valueText.contains("#");
    }

    static Put put(byte[] row, long timestamp, CellRecord stored, String valueText) {
        Cell cell = stored.cell();
        Map<String, String> fields = new HashMap<>();
        fields.put("format", Integer.toString(StoredFormat.VERSION));
        fields.put("epoch", Long.toString(cell.epoch()));
        fields.put("created", cell.createdAt().toString());
        fields.put("updated", cell.updatedAt().toString());
        cell.expiresAt().ifPresent(at -> fields.put("expires", at.toString()));
        cell.attributes().forEach((name, text) -> fields.put(ATTRIBUTE + name, text));
        return new Put(row, timestamp)
                .addColumn(CELL_FAMILY, FIELDS, bytes(fields))
                .addColumn(CELL_FAMILY, RECEIPTS, Bytes.toBytes(StoredFormat.receiptsText(stored.receipts())))
                .addColumn(CELL_FAMILY, VALUE, Bytes.toBytes(valueText));
    }

    static void addMark(Put put, long epoch, Mark mark) {
        Map<String, String> fields = new HashMap<>();
        fields.put("epoch", Long.toString(epoch));
        fields.put("delta", Long.toString(mark.delta()));
        mark.result().ifPresent(result -> fields.put("result", Long.toString(result)));
        mark.expiresAt().ifPresent(at -> fields.put("expires", at.toString()));
        put.addColumn(MARK_FAMILY, Bytes.toBytes(mark.name()), bytes(fields));
    }

    static Optional<Row> row(Result result) {
        if (result.isEmpty() || !CellUtil.matchingFamily(result.rawCells()[0], CELL_FAMILY)) {
            return Optional.empty();
        }
        String key = RowKeys.keyOf(result.getRow());
        Version version = Damage.named(
                () -> Damage.place(result.getRow()), () -> StoredFormat.decode(() -> version(key, result)));
        long timestamp = result.getColumnLatestCell(CELL_FAMILY, VALUE).getTimestamp();
        return Optional.of(
                new Row(version, timestamp, marks(result, version.cell().epoch())));
    }

    private static Version version(String key, Result result) {
        Map<String, String> fields = StoredFormat.parseFields(text(result, FIELDS));
        StoredFormat.check(Long.parseLong(fields.get("format")));
        Map<String, String> attributes = new HashMap<>();
        fields.forEach((name, text) -> {
            if (name.startsWith(ATTRIBUTE)) {
                attributes.put(name.substring(ATTRIBUTE.length()), text);
            }
        });
        String valueText = text(result, VALUE);
        Cell cell = new Cell(
                key,
                Long.parseLong(fields.get("epoch")),
                Long.parseLong(valueText.split("#", 2)[0].strip()),
                attributes,
                Instant.parse(fields.get("created")),
                Instant.parse(fields.get("updated")),
                expiry(fields));
        return new Version(new CellRecord(cell, StoredFormat.parseReceipts(text(result, RECEIPTS))), valueText);
    }

    /** Returns the marks in this result that belong to this incarnation, by name. */
    static Map<String, Mark> marks(Result result, long epoch) {
        Map<String, Mark> marks = new HashMap<>();
        if (!result.isEmpty()) {
            for (var column : result.rawCells()) {
                if (CellUtil.matchingFamily(column, MARK_FAMILY)) {
                    mark(column, epoch).ifPresent(mark -> marks.put(mark.name(), mark));
                }
            }
        }
        return marks;
    }

    /** Returns the mark in this column, unless it is another incarnation's. */
    static Optional<Mark> mark(org.apache.hadoop.hbase.Cell column, long epoch) {
        return Damage.named(
                () -> Damage.place(CellUtil.cloneRow(column)) + ", column \"m:"
                        + Bytes.toStringBinary(CellUtil.cloneQualifier(column)) + "\"",
                () -> StoredFormat.decode(() -> parseMark(column, epoch)));
    }

    /** Returns the incarnation of a column that {@link #mark} can read. */
    static long markEpoch(org.apache.hadoop.hbase.Cell column) {
        return Long.parseLong(StoredFormat.parseFields(Bytes.toString(CellUtil.cloneValue(column)))
                .get("epoch"));
    }

    private static Optional<Mark> parseMark(org.apache.hadoop.hbase.Cell column, long epoch) {
        Map<String, String> fields = StoredFormat.parseFields(Bytes.toString(CellUtil.cloneValue(column)));
        String result = fields.get("result");
        Mark mark = new Mark(
                Bytes.toString(CellUtil.cloneQualifier(column)),
                Long.parseLong(fields.get("delta")),
                result == null ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(result)),
                expiry(fields));
        return Long.parseLong(fields.get("epoch")) == epoch ? Optional.of(mark) : Optional.empty();
    }

    private static Optional<Instant> expiry(Map<String, String> fields) {
        return Optional.ofNullable(fields.get("expires")).map(Instant::parse);
    }

    private static String text(Result result, byte[] column) {
        return Bytes.toString(Objects.requireNonNull(result.getValue(CELL_FAMILY, column), "a column is missing"));
    }

    // Colons need no escape, and times read better without one.
    private static byte[] bytes(Map<String, String> fields) {
        return Bytes.toBytes(StoredFormat.fieldsText(fields).replace("%3A", ":"));
    }
}
