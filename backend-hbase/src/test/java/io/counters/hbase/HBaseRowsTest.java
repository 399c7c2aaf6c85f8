package io.counters.hbase;

import static io.counters.hbase.Changes.add;
import static io.counters.hbase.Changes.newCell;
import static io.counters.hbase.TestCluster.dump;
import static io.counters.hbase.TestCluster.putByHand;
import static io.counters.hbase.TestCluster.soon;
import static io.counters.hbase.TestCluster.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.counters.Counters;
import io.counters.ShardedCounterOptions;
import io.counters.StoreRejectedException;
import io.counters.spi.Cell;
import io.counters.spi.Mark;
import io.counters.spi.Outcome;
import io.counters.spi.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows that were edited, damaged or deleted behind the store's back, or dated by another clock. */
class HBaseRowsTest {
    private final String key = TestCluster.uniqueName();
    private final byte[] row = RowKeys.of(key);
    private Store store;

    @BeforeEach
    void open() {
        store = TestCluster.borrowed();
    }

    @Test
    void aHandEditOfTheValueIsNotOverwrittenByARememberedWrite() {
        Cell cell = store.create(newCell(key), soon());
        store.apply(add(cell, 1), soon());

        putByHand(row, "c:value", " 40\n");

        assertThat(store.apply(add(cell, 2), soon())).isEqualTo(new Outcome.Applied(40));
        assertThat(store.read(Set.of(key), soon()).get(key).value()).isEqualTo(42);
    }

    @Test
    void noWriteIsPreparedOnABareNumberSinceTheSameEditCouldBeMadeAgain() {
        Cell cell = store.create(newCell(key), soon());
        putByHand(row, "c:value", "2000000");

        assertThat(store.apply(add(cell, 1), soon())).isInstanceOf(Outcome.Refused.class);

        assertThat(dump(row)).anyMatch(column -> column.matches("c:value=2000000 #\\p{XDigit}{16}"));
    }

    @Test
    void aHandEditOfTheHeadResizesAShardedCounter() {
        try (Counters counters = TestCluster.client(store, key)) {
            var views = counters.shardedCounter(
                    "views", ShardedCounterOptions.defaults().withShards(4));
            views.add(5);

            putByHand(RowKeys.of(key + "/sharded/-/views"), "c:value", "32");
            views.add(2);

            assertThat(views.shards()).isEqualTo(32);
            assertThat(views.sum()).isEqualTo(7);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            c:value    | many             | damaged
            c:value    | ''               | damaged
            c:fields   | format=1         | damaged
            c:fields   | format=2&shape=? | upgrade the library
            c:receipts | 0 1:2            | damaged
            """)
    void aDamagedOrNewerRowIsRejectedAndLeftAsItIs(String column, String text, String reason) {
        Cell cell = TestCluster.borrowed().create(newCell(key), soon());
        putByHand(row, column, text);

        assertRejectedAndUntouched(cell, reason);
    }

    @Test
    void aForeignRowIsRejectedAndLeftAsItIs() {
        putByHand(row, "c:colour", "blue");

        assertRejectedAndUntouched(newCell(key).withNewEpoch(), "not written by this library");
    }

    @Test
    void aDamagedMarkIsRejectedAndLeftAsItIs() {
        Cell cell = store.create(newCell(key), soon());
        putByHand(row, "m:task", "done");

        assertRejectedAndUntouched(
                "damaged",
                () -> store.apply(add(cell, 1, mark("task", Duration.ofDays(1))), soon()),
                () -> store.marks(key, cell.epoch(), Optional.empty(), soon()),
                () -> store.reclaim(key, Instant.now(), Optional.empty(), soon()));
    }

    @Test
    void aCellRemovedWhileItsRowIsDatedAheadOfTheServerCanBeCreatedAgain() {
        Cell old = createDatedAhead();
        store.apply(add(old, 1, mark("task", Duration.ofDays(1))), soon());

        store.remove(key, old.epoch(), soon());
        assertThat(dump(row)).isEmpty();
        Cell next = store.create(newCell(key), soon());

        Mark task = mark("task", Duration.ofDays(1));
        assertThat(store.apply(add(next, 5, task), soon())).isEqualTo(new Outcome.Applied(0));
        assertThat(store.read(Set.of(key), soon()).get(key).value()).isEqualTo(5);
        assertThat(marksOf(next)).containsExactly(task);
    }

    @Test
    void aMarkWrittenAgainAtTheTimestampOfItsReclaimedSelfIsKept() {
        Cell cell = createDatedAhead();
        store.apply(add(cell, 1, mark("key", Duration.ZERO)), soon());
        assertThat(reclaim()).isEqualTo(1);

        Mark again = mark("key", Duration.ofDays(1));
        store.apply(add(cell, 1, again), soon());

        assertThat(marksOf(cell)).containsExactly(again);
    }

    @Test
    void marksWhoseCellWasDeletedByHandAreReclaimed() {
        Cell cell = store.create(newCell(key), soon());
        store.apply(add(cell, 1, mark("key", Duration.ofDays(1))), soon());
        table().delete(new Delete(row).addFamily(Layout.CELL_FAMILY)).join();

        assertThat(reclaim()).isEqualTo(1);
        assertThat(dump(row)).isEmpty();
    }

    @Test
    void hbaseItselfDropsExpiredMarksAndNothingElse() {
        Cell cell = store.create(newCell(key), soon());
        Mark task = new Mark("task", 1, OptionalLong.empty(), Optional.empty());
        Mark withinMargin = mark("recent", Duration.ofMinutes(-50));
        Mark distant = new Mark("distant", 1, OptionalLong.empty(), Optional.of(Instant.MAX));

        store.apply(add(cell, 1, withinMargin, distant), soon());
        store.apply(add(cell, 1, task, mark("old", Duration.ofHours(-2))), soon());

        TestCluster.eventually()
                .untilAsserted(() -> assertThat(marksOf(cell)).containsExactlyInAnyOrder(task, withinMargin, distant));
        assertThat(store.read(Set.of(key), soon()).get(key).value()).isEqualTo(2);
    }

    // As after a move to a region server whose clock is behind: every write then gets the same timestamp.
    private Cell createDatedAhead() {
        Cell cell = store.create(newCell(key), soon());
        Put ahead = new Put(row, Instant.now().plus(Duration.ofMinutes(30)).toEpochMilli());
        table().put(ahead.addColumn(Layout.CELL_FAMILY, Layout.VALUE, Bytes.toBytes("0")))
                .join();
        return cell;
    }

    private void assertRejectedAndUntouched(Cell cell, String reason) {
        assertRejectedAndUntouched(
                reason,
                () -> store.create(newCell(key), soon()),
                () -> store.apply(add(cell, 1), soon()),
                () -> store.read(Set.of(key), soon()),
                () -> store.snapshot(key, Set.of(), soon()),
                () -> store.cells(key, Optional.empty(), soon()),
                () -> store.remove(key, cell.epoch(), soon()));
    }

    private void assertRejectedAndUntouched(String reason, Runnable... requests) {
        List<String> before = dump(row);
        for (Runnable request : requests) {
            assertThatExceptionOfType(StoreRejectedException.class)
                    .isThrownBy(request::run)
                    .withMessageContaining(reason);
        }
        assertThat(dump(row)).isEqualTo(before);
    }

    private long reclaim() {
        return store.reclaim(key, Instant.now(), Optional.empty(), soon()).removed();
    }

    private List<Mark> marksOf(Cell cell) {
        return store.marks(key, cell.epoch(), Optional.empty(), soon()).items();
    }

    private static Mark mark(String name, Duration life) {
        return new Mark(name, 1, OptionalLong.empty(), Optional.of(Instant.now().plus(life)));
    }
}
