package io.counters.hbase;

import io.counters.spi.Deadline;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.ScanListener;
import io.counters.support.Damage;
import io.counters.support.Leftovers;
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
        return Leftovers.reclaim(
                found.stream().map(Result::getRow).toList(),
                row -> reclaimRow(row, Arrays.equals(row, from.row) ? from.mark : new byte[0], now, deadline),
                row -> Optional.of(Cursor.at(row)),
                Cursor.afterFullScan(withMarks, found),
                deadline);
    }

    /** Takes a page of the row's marks, and gives a cursor if the row may have more. */
    private Reclaimed reclaimRow(byte[] row, byte[] fromMark, Instant now, Deadline deadline) {
        String key = RowKeys.keyOrRow(row);
        // The cell first: the marks read after it then include every write dated below its timestamp.
        Result columns = rows.readCell(row, deadline);
        var rules = new ReclaimRules(List.of(key), same -> owner(row, columns).map(Row::cell), scope, listener);
        if (!rules.covers(key)) {
            return new Reclaimed(0, Optional.empty());
        }
        Result page = rows.readMarks(row, fromMark, deadline);
        listener.read(page.size());
        List<Cell> dead = Layout.columns(page).stream()
                .filter(column -> Damage.passOver(() -> key, listener, () -> Layout.mark(column))
                        .filter(stored -> rules.isDead(key, stored.epoch(), stored.mark(), now))
                        .isPresent())
                .toList();
        Optional<Row> cell = owner(row, columns);
        List<Cell> doomed = cell.isPresent() ? deletable(cell.get(), dead, deadline) : orphans(row, dead, deadline);
        return new Reclaimed(delete(row, doomed, deadline), Cursor.afterFullPage(page));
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
