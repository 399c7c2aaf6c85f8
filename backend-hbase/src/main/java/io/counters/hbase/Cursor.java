package io.counters.hbase;

import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;

/** The first row, and the first mark within that row, of a listing's next page. */
final class Cursor {
    private static final HexFormat HEX = HexFormat.of();
    private static final byte[] LOWEST = {0};

    final byte[] row;
    final byte[] mark;

    private Cursor(byte[] row, byte[] mark) {
        this.row = row;
        this.mark = mark;
    }

    static Cursor parse(Optional<String> text) {
        String[] parts = text.orElse(":").split(":", 2);
        return new Cursor(HEX.parseHex(parts[0]), HEX.parseHex(parts[1]));
    }

    /** Returns where to go on after these rows, or empty if the scan ran out of them. */
    static Optional<String> afterFullScan(Scan scan, List<Result> found) {
        if (found.size() < scan.getLimit()) {
            return Optional.empty();
        }
        byte[] row = found.get(found.size() - 1).getRow();
        return Optional.of(HEX.formatHex(Bytes.add(row, LOWEST)) + ":");
    }

    /** Returns where to go on after this page of marks, or empty if it was the row's last. */
    static Optional<String> afterFullPage(Result marks) {
        if (marks.size() < Rows.MARKS_PER_PAGE) {
            return Optional.empty();
        }
        byte[] last = CellUtil.cloneQualifier(marks.rawCells()[marks.size() - 1]);
        return Optional.of(HEX.formatHex(marks.getRow()) + ":" + HEX.formatHex(Bytes.add(last, LOWEST)));
    }
}
