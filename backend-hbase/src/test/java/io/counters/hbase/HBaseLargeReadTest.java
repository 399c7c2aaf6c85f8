package io.counters.hbase;

import static io.counters.hbase.Changes.newCell;
import static io.counters.hbase.TestCluster.connection;
import static io.counters.hbase.TestCluster.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.spi.Cell;
import io.counters.spi.CellRecord;
import io.counters.spi.Page;
import io.counters.spi.Receipts;
import io.counters.spi.Store;
import io.counters.support.Causes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.MultiActionResultTooLarge;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.junit.jupiter.api.Test;

/** A server counts a whole block against its limit for a reply, for each row that it reads from a file. */
class HBaseLargeReadTest {
    private final TableName table = TableName.valueOf(TestCluster.uniqueName());

    @Test
    void aThousandRowsInLargeBlocksAreAllReadAndListed() {
        Map<String, Cell> cells = IntStream.range(0, Store.MAX_KEYS)
                .mapToObj(i -> newCell("counter-" + i).withNewEpoch())
                .collect(Collectors.toMap(Cell::key, cell -> cell));
        flushIntoLargeBlocks(
                cells.values().stream().map(HBaseLargeReadTest::put).toList());
        List<Get> gets = cells.keySet().stream().map(RowKeys::of).map(Get::new).toList();
        assertThatThrownBy(() -> connection()
                        .getTableBuilder(table)
                        .setMaxAttempts(1)
                        .build()
                        .getAll(gets)
                        .join())
                .matches(failure -> Causes.has(failure, MultiActionResultTooLarge.class));
        Store store = HBaseStore.using(connection(), table);

        assertThat(store.read(cells.keySet(), soon())).isEqualTo(cells);

        List<Cell> listed = new ArrayList<>();
        Optional<String> cursor = Optional.empty();
        do {
            Page<Cell> page = store.cells("", cursor, soon());
            listed.addAll(page.items());
            cursor = page.next();
        } while (cursor.isPresent());
        assertThat(listed).containsExactlyInAnyOrderElementsOf(cells.values());
    }

    private void flushIntoLargeBlocks(List<Put> rows) {
        AsyncAdmin admin = connection().getAdmin();
        admin.createTable(TableDescriptorBuilder.newBuilder(table)
                        .setColumnFamily(ColumnFamilyDescriptorBuilder.newBuilder(Layout.CELL_FAMILY)
                                .setBlocksize(128 << 10)
                                .build())
                        .setColumnFamily(ColumnFamilyDescriptorBuilder.of(Layout.MARK_FAMILY))
                        .build())
                .join();
        connection().getTable(table).putAll(rows).join();
        admin.flush(table).join();
    }

    private static Put put(Cell cell) {
        Version first = Version.stamp(new CellRecord(cell, Receipts.NONE));
        return Layout.put(RowKeys.of(cell.key()), HConstants.LATEST_TIMESTAMP, first.stored(), first.valueText());
    }
}
