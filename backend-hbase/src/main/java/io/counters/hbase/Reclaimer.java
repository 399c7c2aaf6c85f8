package io.counters.hbase;

import io.counters.spi.Deadline;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.ScanListener;
import io.counters.support.Damage;
import io.counters.support.ReclaimRules;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;

/** Deletes the marks that have expired or outlived their cell, without holding up a busy cell's writers. */
final class Reclaimer {
    private static final int ROWS_PER_STEP = 10;

    private final Rows rows;
    private final Rounds rounds;
    private final ReclaimScope scope;
    private final ScanListener listener;

    Reclaimer(Rows rows, Rounds rounds, ReclaimScope scope, ScanListener listener) {
        this.rows = rows;
        this.rounds = rounds;
        this.scope = scope;
        this.listener = listener;
    }

    Reclaimed step(String prefix, Instant now, Cursor from, Deadline deadline) {
        Scan withMarks = RowKeys.scan(prefix, from.row, ROWS_PER_STEP)
                .addFamily(Layout.MARK_FAMILY)
                .setMaxResultsPerColumnFamily(1);
        List<Result> found = rows.scan(withMarks, deadline);
        listener.read(2 * found.size());
        long removed = 0;
        for (Result result : found) {
            byte[] row = result.getRow();
            String key = RowKeys.keyOrRow(row);
            // The cell first: the marks read after it then include every write dated below its timestamp.
            Result columns = rows.readCell(row, deadline);
            var rules =
                    new ReclaimRules(List.of(key), same -> owner(row, columns).map(Row::cell), scope, listener);
            if (!rules.covers(key)) {
                continue;
            }
            Result page = rows.readMarks(row, Arrays.equals(row, from.row) ? from.mark : new byte[0], deadline);
            listener.read(page.size());
            List<Cell> dead = Layout.columns(page).stream()
                    .filter(column -> Damage.passOver(() -> key, listener, () -> Layout.mark(column))
                            .filter(stored -> rules.isDead(key, stored.epoch(), stored.mark(), now))
                            .isPresent())
                    .toList();
            Optional<Row> cell = owner(row, columns);
            removed += delete(
                    row,
                    cell.isPresent() ? deletable(cell.get(), dead, deadline) : orphans(row, dead, deadline),
                    deadline);
            Optional<String> more = Cursor.afterFullPage(page);
            if (more.isPresent()) {
                return new Reclaimed(removed, more);
            }
        }
        return new Reclaimed(removed, Cursor.afterFullScan(withMarks, found));
    }

    private static Optional<Row> owner(byte[] row, Result columns) {
        // Rejects a foreign row, even if it has no cell.
        RowKeys.keyOf(row);
        return Layout.row(columns);
    }

    // Deleting a mark dated as the cell is could hide the same mark written anew, unless the cell's date moves on.
    private List<Cell> deletable(Row cell, List<Cell> marks, Deadline deadline) {
        List<Cell> dead = marks.stream()
                .filter(column -> column.getTimestamp() <= cell.timestamp())
                .toList();
        List<Cell> older = dead.stream()
                .filter(column -> column.getTimestamp() < cell.timestamp())
                .toList();
        return older.size() == dead.size() || rounds.run(Rows.restamp(cell), deadline) ? dead : older;
    }

    private List<Cell> orphans(byte[] row, List<Cell> marks, Deadline deadline) {
        boolean createdMeanwhile = !rows.readCell(row, deadline).isEmpty();
        return createdMeanwhile ? List.of() : marks;
    }

    private int delete(byte[] row, List<Cell> marks, Deadline deadline) {
        // A delete that names no column would take the whole row.
        if (!marks.isEmpty()) {
            Delete delete = new Delete(row);
            marks.forEach(
                    mark -> delete.addColumns(Layout.MARK_FAMILY, CellUtil.cloneQualifier(mark), mark.getTimestamp()));
            rows.deleteMarks(delete, deadline);
        }
        return marks.size();
    }
}
