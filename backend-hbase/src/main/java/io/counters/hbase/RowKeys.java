package io.counters.hbase;

import io.counters.support.Cursors;
import io.counters.support.Damage;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter.RowRange;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.MD5Hash;

/**
 * A row key is two hex digits of the key's MD5, a colon and the key. That spreads the shards of one counter over the
 * regions, and still lets a listing seek to its prefix in each bucket.
 */
final class RowKeys {
    static final int BUCKETS = 256;

    private RowKeys() {}

    static String bucket(int number) {
        return HexFormat.of().toHexDigits((byte) number);
    }

    static byte[] of(String key) {
        return Bytes.toBytes(MD5Hash.getMD5AsHex(Bytes.toBytes(key)).substring(0, 2) + ":" + key);
    }

    static String keyOf(byte[] row) {
        return Damage.named(
                () -> place(row),
                () -> find(row).orElseThrow(() -> new IllegalArgumentException("the row key is in the wrong bucket")));
    }

    /** Returns what the report of a damaged row names. */
    static String keyOrRow(byte[] row) {
        return find(row).orElseGet(() -> Bytes.toStringBinary(row));
    }

    /** Spells a row key as HBase's shell takes it. */
    static String place(byte[] row) {
        return "row \"" + Bytes.toStringBinary(row) + "\"";
    }

    /** Returns the key that has this row, if any does. */
    static Optional<String> find(byte[] row) {
        String text = Bytes.toString(row);
        return Optional.of(text.substring(text.indexOf(':') + 1)).filter(key -> Arrays.equals(of(key), row));
    }

    /** Scans the rows of the keys that start with {@code prefix}. */
    static Scan scan(String prefix, byte[] fromRow, int limit) {
        var ranges = IntStream.range(0, BUCKETS)
                .mapToObj(number -> bucket(number) + ":" + prefix)
                .map(start -> new RowRange(Bytes.toBytes(start), true, Cursors.endOf(start), false))
                .collect(Collectors.toList());
        return new Scan()
                .withStartRow(fromRow)
                .setFilter(new MultiRowRangeFilter(ranges))
                .setLimit(limit);
    }
}
