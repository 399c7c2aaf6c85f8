package io.counters.hbase;

import static io.counters.hbase.Changes.add;
import static io.counters.hbase.Changes.newCell;
import static io.counters.hbase.TestCluster.dump;
import static io.counters.hbase.TestCluster.putByHand;
import static io.counters.hbase.TestCluster.soon;
import static io.counters.hbase.TestCluster.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.counters.StoreRejectedException;
import io.counters.spi.Cell;
import io.counters.spi.DamagedRecord;
import io.counters.spi.Mark;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.Store;
import io.counters.tck.LeftoverScope;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Listing and reclaiming among rows that are damaged, or out of scope. */
class HBaseScansTest {
    private final String prefix = TestCluster.uniqueName() + "/";
    private final List<DamagedRecord> damaged = new ArrayList<>();
    private Store store;

    @BeforeEach
    void open() {
        store = TestCluster.borrowed();
    }

    @Test
    void aListingNamesEachDamagedRowAndGivesTheRest() {
        List<Cell> sound = List.of(create("a"), create("m"), create("z"));
        putByHand(RowKeys.of(create("bad").key()), "c:value", "many");
        putByHand(RowKeys.of(create("newer").key()), "c:fields", "format=2");
        String misplaced = inTheWrongBucket(prefix + "misplaced");
        putByHand(Bytes.toBytes(misplaced), "c:value", "1");

        assertThat(store.readableCells(prefix, Optional.empty(), damaged::add, soon())
                        .items())
                .containsExactlyInAnyOrderElementsOf(sound);

        assertThat(damaged)
                .map(DamagedRecord::key)
                .containsExactlyInAnyOrder(prefix + "bad", prefix + "newer", misplaced);
        assertThat(damaged).allSatisfy(each -> assertThat(each.cause()).hasMessageContaining(each.key()));
    }

    @Test
    void reclaimingNamesWhatIsDamagedLeavesItAloneAndDoesTheRest() {
        List<String> names = List.of("a", "badCell", "badMark", "badOrphan", "z");
        names.forEach(this::createWithExpiredMark);
        putByHand(row("badCell"), "c:receipts", "0 1:2");
        putByHand(row("badMark"), "m:task", "done");
        putByHand(row("badOrphan"), "m:task", "done");
        deleteCellByHand("badOrphan");
        String misplaced = inTheWrongBucket(prefix + "misplaced");
        putByHand(Bytes.toBytes(misplaced), "m:task", "delta=1&epoch=1");
        List<String> badCell = dump(row("badCell"));

        assertThat(reclaim(ReclaimScope.ALL)).isEqualTo(new Reclaimed(4, Optional.empty()));

        assertThat(damaged)
                .map(DamagedRecord::key)
                .containsExactlyInAnyOrder(prefix + "badCell", prefix + "badMark", prefix + "badOrphan", misplaced);
        assertThat(dump(row("badCell"))).isEqualTo(badCell);
        assertThat(dump(row("badMark")))
                .filteredOn(column -> column.startsWith("m:"))
                .containsExactly("m:task=done");
        assertThat(dump(row("badOrphan"))).containsExactly("m:task=done");
        assertThat(dump(Bytes.toBytes(misplaced))).hasSize(1);
    }

    @Test
    void nothingIsWrittenToARowOutOfScopeEvenIfItHasNoCell() {
        createWithExpiredMark("live");
        createWithExpiredMark("orphan");
        deleteCellByHand("orphan");
        List<List<String>> before = List.of(dump(row("live")), dump(row("orphan")));
        Map<String, Boolean> hadCell = new HashMap<>();

        Reclaimed reclaimed = reclaim((key, cell) -> {
            hadCell.put(key, cell.isPresent());
            return false;
        });

        assertThat(reclaimed.removed()).isZero();
        assertThat(hadCell).isEqualTo(Map.of(prefix + "live", true, prefix + "orphan", false));
        assertThat(List.of(dump(row("live")), dump(row("orphan")))).isEqualTo(before);
    }

    @Test
    void leftoversGoOnlyWhenTheScopeSaysSoOfTheirIncarnation() {
        createWithExpiredMark("due");
        createWithExpiredMark("early");
        Cell due = create("due");
        deleteCellByHand("due");
        deleteCellByHand("early");

        reclaim(new LeftoverScope(due.key(), due.epoch()));

        assertThat(dump(row("due"))).isEmpty();
        assertThat(dump(row("early"))).hasSize(1);
    }

    @Test
    void aStoreThatIsClosedHalfwayDoesNotBlameARecord() {
        createWithExpiredMark("a");

        assertThatExceptionOfType(StoreRejectedException.class)
                .isThrownBy(() -> reclaim((key, cell) -> {
                    store.close();
                    return true;
                }))
                .withMessageContaining("closed");
        assertThat(damaged).isEmpty();
    }

    @Test
    void aStepThatIsRejectedAtItsSecondRowReportsTheFirstAndGoesOnFromThere() {
        createWithExpiredMark("a");
        createWithExpiredMark("b");
        AtomicInteger rows = new AtomicInteger();

        Reclaimed first = reclaim((key, cell) -> {
            if (rows.incrementAndGet() == 2) {
                store.close();
            }
            return true;
        });

        assertThat(first.removed()).isOne();
        assertThat(first.next()).isPresent();
        assertThat(TestCluster.borrowed().reclaim(prefix, Instant.now(), first.next(), soon()))
                .isEqualTo(new Reclaimed(1, Optional.empty()));
    }

    @Test
    void aRejectedReadNamesTheRowAndColumnAsTheShellSpellsThem() {
        Cell sound = create("a");
        Cell bad = create("line\nbreak");
        putByHand(RowKeys.of(bad.key()), "c:value", "many");
        putByHand(row("a"), "m:task\t1", "done");

        assertThatExceptionOfType(StoreRejectedException.class)
                .isThrownBy(() -> store.read(Set.of(sound.key(), bad.key()), soon()))
                .withMessageContaining(":" + prefix + "line\\x0Abreak");
        assertThatExceptionOfType(StoreRejectedException.class)
                .isThrownBy(() -> store.snapshot(sound.key(), Set.of("task\t1"), soon()))
                .withMessageContainingAll(sound.key(), "m:task\\x091");
    }

    private Reclaimed reclaim(ReclaimScope scope) {
        return store.reclaimWithin(prefix, scope, Instant.now(), Optional.empty(), damaged::add, soon());
    }

    private Cell create(String name) {
        return store.create(newCell(prefix + name), soon());
    }

    private void createWithExpiredMark(String name) {
        var expired = new Mark("key", 1, OptionalLong.empty(), Optional.of(Instant.now()));
        store.apply(add(create(name), 1, expired), soon());
    }

    private void deleteCellByHand(String name) {
        table().delete(new Delete(row(name)).addFamily(Layout.CELL_FAMILY)).join();
    }

    private byte[] row(String name) {
        return RowKeys.of(prefix + name);
    }

    private static String inTheWrongBucket(String key) {
        return (RowKeys.of(key)[0] == '0' ? "10:" : "00:") + key;
    }
}
