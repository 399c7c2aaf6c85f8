package io.counters.hbase;

import io.counters.support.Cursors;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;

/** The first row, and the first mark within that row, of a listing's next page. */
final class Cursor {
    final byte[] row;
    final byte[] mark;

    private Cursor(byte[] row, byte[] mark) {
        this.row = row;
        this.mark = mark;
    }

    static Cursor parse(Optional<String> text) {
        List<byte[]> parts = Cursors.parts(text.orElse(":"));
        return new Cursor(parts.get(0), parts.get(1));
    }

    /** Returns the cursor at a row's first mark. */
    static String at(byte[] row) {
        return Cursors.of(row, new byte[0]);
    }

    /** Returns where to go on after these rows, or empty if the scan ran out of them. */
    static Optional<String> afterFullScan(Scan scan, List<Result> found) {
        return Cursors.next(found, scan.getLimit(), last -> at(Cursors.after(last.getRow())));
    }

    /** Returns where to go on after this page of marks, or empty if it was the row's last. */
    static Optional<String> afterFullPage(Result marks) {
        return Cursors.next(
                Layout.columns(marks),
                Rows.MARKS_PER_PAGE,
                last -> Cursors.of(marks.getRow(), Cursors.after(CellUtil.cloneQualifier(last))));
    }
}
