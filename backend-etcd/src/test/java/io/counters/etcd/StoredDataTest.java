package io.counters.etcd;

import static io.counters.etcd.Fixtures.ETCD;
import static io.counters.etcd.Fixtures.add;
import static io.counters.etcd.Fixtures.createCell;
import static io.counters.etcd.Fixtures.open;
import static io.counters.etcd.Fixtures.part;
import static io.counters.etcd.Fixtures.raw;
import static io.counters.etcd.Fixtures.rawKeys;
import static io.counters.etcd.Fixtures.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.StoreRejectedException;
import io.counters.spi.Cell;
import io.counters.spi.DamagedRecord;
import io.counters.spi.NewCell;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Store;
import io.counters.tck.LeftoverScope;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoredDataTest {
    @ParameterizedTest
    @CsvSource({
        "head, format=2&shape=unknown, upgrade the library",
        "head, '{\"owner\": \"someone else\"}', damaged",
        "head, format=1&epoch=1, damaged",
        "value, twelve, damaged",
        "gate, ajar, damaged"
    })
    void anUnreadableCellIsRejectedAndLeftAsItIs(String part, String text, String message) {
        try (Store store = open(ETCD.get().uri())) {
            Cell cell = createCell(store, 1);
            store.apply(add(cell, 1, 1), soon());
            ETCD.get().etcdctl("put", part(cell, part), text);

            NewCell again = new NewCell(cell.key(), 0, Map.of(), Instant.now(), Optional.empty());
            for (ThrowingCallable call : List.<ThrowingCallable>of(
                    () -> store.apply(add(cell, 1, 1), soon()),
                    () -> store.read(Set.of(cell.key()), soon()),
                    () -> store.cells(cell.key(), Optional.empty(), soon()),
                    () -> store.create(again, soon()),
                    () -> store.remove(cell.key(), cell.epoch(), soon()))) {
                assertThatThrownBy(call)
                        .isInstanceOf(StoreRejectedException.class)
                        .hasMessageContaining(message);
            }
            assertThat(raw(part(cell, part))).isEqualTo(text);
        }
    }

    @Test
    void removalLeavesNoKeyOfTheCell() {
        try (Store store = open(ETCD.get().uri())) {
            Cell cell = createCell(store, 1);
            ETCD.get().etcdctl("put", part(cell, "gate"), "striped");
            store.apply(add(cell, 1, 1), soon());
            store.apply(add(cell, 2, 1), soon());

            assertThat(store.remove(cell.key(), cell.epoch(), soon())).isTrue();

            assertThat(rawKeys("/counters/cells/" + cell.key())).isEmpty();
            assertThat(rawKeys("/counters/records/" + cell.key())).isEmpty();
        }
    }

    @Test
    void leftoversGoOnlyWhenTheScopeSaysSoOfTheirIncarnation() {
        try (Store store = open(ETCD.get().uri())) {
            Cell due = createCell(store, 1);
            Cell early = createCell(store, 1);
            ReclaimScope scope = new LeftoverScope(due.key(), due.epoch());

            for (Cell cell : List.of(due, early)) {
                store.apply(add(cell, 1, 1), soon());
                ETCD.get().etcdctl("del", "--prefix", part(cell, ""));
                store.reclaimWithin(cell.key(), scope, Instant.now(), Optional.empty(), DamagedRecord::raise, soon());
            }

            assertThat(rawKeys("/counters/records/" + due.key())).isEmpty();
            assertThat(rawKeys("/counters/records/" + early.key())).isNotEmpty();
        }
    }

    @Test
    void theReceiptsOfACellDeletedByHandAreReclaimed() {
        try (Store store = open(ETCD.get().uri())) {
            Cell cell = createCell(store, 1);
            store.apply(add(cell, 1, 1), soon());
            assertThat(store.reclaim(cell.key(), Instant.now(), Optional.empty(), soon())
                            .removed())
                    .isZero();
            ETCD.get().etcdctl("del", "--prefix", part(cell, ""));

            assertThat(store.reclaim(cell.key(), Instant.now(), Optional.empty(), soon())
                            .removed())
                    .isOne();
            assertThat(rawKeys("/counters/records/" + cell.key())).isEmpty();
        }
    }
}
