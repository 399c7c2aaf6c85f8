package io.counters.hbase;

import io.counters.spi.DamagedRecord;
import io.counters.spi.Deadline;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.ScanListener;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;

/** Deletes the marks that have expired or outlived their cell, without holding up a busy cell's writers. */
final class Reclaimer {
    private static final int ROWS_PER_STEP = 10;

    private record Owner(String key, Optional<Row> cell) {}

    private final Rows rows;
    private final Rounds rounds;
    private final ReclaimScope scope;
    private final Consumer<DamagedRecord> onDamaged;

    Reclaimer(Rows rows, Rounds rounds, ReclaimScope scope, Consumer<DamagedRecord> onDamaged) {
        this.rows = rows;
        this.rounds = rounds;
        this.scope = scope;
        this.onDamaged = onDamaged;
    }

    Reclaimed step(String prefix, Instant now, Cursor from, Deadline deadline) {
        Scan withMarks = RowKeys.scan(prefix, from.row, ROWS_PER_STEP)
                .addFamily(Layout.MARK_FAMILY)
                .setMaxResultsPerColumnFamily(1);
        List<Result> found = rows.scan(withMarks, deadline);
        ScanListener.tell(onDamaged, 2 * found.size());
        long removed = 0;
        for (Result result : found) {
            byte[] row = result.getRow();
            // The cell first: the marks read after it then include every write dated below its timestamp.
            Optional<Owner> owner = ownerInScope(row, deadline);
            if (owner.isEmpty()) {
                continue;
            }
            Result page = rows.readMarks(row, Arrays.equals(row, from.row) ? from.mark : new byte[0], deadline);
            List<Cell> marks = page.isEmpty() ? List.of() : page.listCells();
            Optional<Row> cell = owner.get().cell();
            ScanListener.tell(onDamaged, marks.size());
            String key = owner.get().key();
            List<Cell> dead =
                    cell.isPresent() ? dead(cell.get(), marks, now, deadline) : orphans(key, row, marks, deadline);
            removed += delete(row, dead, deadline);
            Optional<String> more = Cursor.afterFullPage(page);
            if (more.isPresent()) {
                return new Reclaimed(removed, more);
            }
        }
        return new Reclaimed(removed, Cursor.afterFullScan(withMarks, found));
    }

    private Optional<Owner> ownerInScope(byte[] row, Deadline deadline) {
        Result cell = rows.readCell(row, deadline);
        return Damage.passedOver(row, onDamaged, () -> new Owner(RowKeys.keyOf(row), Layout.row(cell)))
                .filter(owner -> scope.covers(owner.key(), owner.cell().map(Row::cell)));
    }

    // Deleting a mark dated as the cell is could hide the same mark written anew, unless the cell's date moves on.
    private List<Cell> dead(Row cell, List<Cell> marks, Instant now, Deadline deadline) {
        Predicate<Cell> isDead = column -> Layout.mark(column, cell.cell().epoch())
                .map(mark -> mark.isExpired(now))
                .orElseGet(() -> scope.coversLeftovers(cell.cell().key(), Layout.markEpoch(column)));
        List<Cell> dead = readable(marks).stream()
                .filter(isDead)
                .filter(column -> column.getTimestamp() <= cell.timestamp())
                .toList();
        List<Cell> older = dead.stream()
                .filter(column -> column.getTimestamp() < cell.timestamp())
                .toList();
        return older.size() == dead.size() || rounds.run(Rows.restamp(cell), deadline) ? dead : older;
    }

    private List<Cell> orphans(String key, byte[] row, List<Cell> marks, Deadline deadline) {
        List<Cell> orphans = readable(marks).stream()
                .filter(column -> scope.coversLeftovers(key, Layout.markEpoch(column)))
                .toList();
        boolean createdMeanwhile = !rows.readCell(row, deadline).isEmpty();
        return createdMeanwhile ? List.of() : orphans;
    }

    private List<Cell> readable(List<Cell> marks) {
        return marks.stream()
                .filter(column -> Damage.passedOver(CellUtil.cloneRow(column), onDamaged, () -> Layout.mark(column, 0))
                        .isPresent())
                .toList();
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
