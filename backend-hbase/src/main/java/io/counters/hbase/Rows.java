package io.counters.hbase;

import io.counters.spi.Deadline;
import io.counters.spi.Mark;
import io.counters.support.Plan;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.ColumnPaginationFilter;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The requests, each sent once. Those that can share a round trip with other rows' are plans.
 *
 * <p>A delete in HBase hides everything up to its timestamp, even what is written afterwards. So each delete here
 * carries a timestamp that was read from the row, and whatever is written afterwards gets a higher one. The server
 * dates a conditional put no earlier than the column that it checks, whatever its clock says.
 */
final class Rows {
    static final int MARKS_PER_PAGE = 1_000;
    private static final Duration CLOCK_MARGIN = Duration.ofHours(1);
    private static final Duration LONGEST_TTL = Duration.ofDays(36_500);

    private final Connector connector;

    Rows(Connector connector) {
        this.connector = connector;
    }

    static Plan<Action, Optional<Row>> read(String key, Set<String> marks) {
        Get get = getCell(RowKeys.of(key));
        marks.forEach(name -> get.addColumn(Layout.MARK_FAMILY, Bytes.toBytes(name)));
        return Action.read(get).map(Layout::row);
    }

    /** Returns the cell's columns undecoded. */
    Result readCell(byte[] row, Deadline deadline) {
        return connector.read(deadline, table -> table.get(getCell(row)));
    }

    private static Get getCell(byte[] row) {
        return new Get(row).addFamily(Layout.CELL_FAMILY);
    }

    /** They may be those of an earlier incarnation. */
    static Plan<Action, Boolean> hasMarks(String key) {
        Get get = new Get(RowKeys.of(key)).addFamily(Layout.MARK_FAMILY).setFilter(new FirstKeyOnlyFilter());
        return Action.read(get).map(found -> !found.isEmpty());
    }

    Result readMarks(byte[] row, byte[] fromMark, Deadline deadline) {
        Get get = new Get(row)
                .addFamily(Layout.MARK_FAMILY)
                .setFilter(new ColumnPaginationFilter(MARKS_PER_PAGE, fromMark));
        return connector.read(deadline, table -> table.get(get));
    }

    List<Result> scan(Scan scan, Deadline deadline) {
        return connector.read(deadline, table -> table.scanAll(scan));
    }

    /** Returns a timestamp that the row's newest delete does not hide. Its marker is the first thing in the row. */
    long timestampAboveDelete(String key, Deadline deadline) {
        Scan raw = new Scan(getCell(RowKeys.of(key))).setRaw(true).setFilter(new FirstKeyOnlyFilter());
        return scan(raw, deadline).stream()
                .mapToLong(result -> result.rawCells()[0].getTimestamp() + 1)
                .findFirst()
                .orElse(HConstants.LATEST_TIMESTAMP);
    }

    static Plan<Action, Boolean> insert(Version first, long timestamp) {
        byte[] row = RowKeys.of(first.cell().key());
        Put put = Layout.put(row, timestamp, first.stored(), first.valueText());
        return Action.write(CheckAndMutate.newBuilder(row)
                .ifNotExists(Layout.CELL_FAMILY, Layout.VALUE)
                .build(put));
    }

    static Plan<Action, Boolean> replace(Version old, Version next, List<Mark> marks, Instant now) {
        byte[] row = RowKeys.of(old.cell().key());
        Put lasting = Layout.put(row, HConstants.LATEST_TIMESTAMP, next.stored(), next.valueText());
        // A TTL covers a whole put, so the marks that expire get their own.
        Put expiring = new Put(row);
        Duration longest = CLOCK_MARGIN.negated();
        for (Mark mark : marks) {
            Duration life =
                    mark.expiresAt().map(at -> Duration.between(now, at)).orElse(LONGEST_TTL);
            boolean expires = life.compareTo(LONGEST_TTL) < 0;
            Layout.addMark(expires ? expiring : lasting, next.cell().epoch(), mark);
            if (expires && life.compareTo(longest) > 0) {
                longest = life;
            }
        }
        if (expiring.isEmpty()) {
            return Action.write(ifStill(row, old).build(lasting));
        }
        expiring.setTTL(longest.plus(CLOCK_MARGIN).toMillis());
        return Action.write(ifStill(row, old).build(together(lasting, expiring)));
    }

    /** Writes the same number with a new stamp and the next timestamp, which is harmless however late it arrives. */
    static Plan<Action, Boolean> restamp(Row found) {
        byte[] row = RowKeys.of(found.cell().key());
        byte[] value = Bytes.toBytes(Layout.newValueText(found.cell().value()));
        Put put = new Put(row, found.timestamp() + 1).addColumn(Layout.CELL_FAMILY, Layout.VALUE, value);
        return Action.write(ifStill(row, found.version()).build(put));
    }

    static Plan<Action, Boolean> delete(Row found) {
        byte[] row = RowKeys.of(found.cell().key());
        Delete delete =
                new Delete(row, found.timestamp()).addFamily(Layout.CELL_FAMILY).addFamily(Layout.MARK_FAMILY);
        return Action.write(ifStill(row, found.version()).build(delete));
    }

    void deleteMarks(Delete marks, Deadline deadline) {
        connector.write(deadline, table -> table.delete(marks));
    }

    private static CheckAndMutate.Builder ifStill(byte[] row, Version old) {
        return CheckAndMutate.newBuilder(row)
                .ifEquals(Layout.CELL_FAMILY, Layout.VALUE, Bytes.toBytes(old.valueText()));
    }

    private static RowMutations together(Put one, Put other) {
        try {
            return RowMutations.of(List.of(one, other));
        } catch (IOException differentRows) {
            throw new IllegalArgumentException(differentRows);
        }
    }
}
