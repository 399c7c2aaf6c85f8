package io.counters.redis;

import static io.counters.redis.Fixtures.LAYOUT;
import static io.counters.redis.Fixtures.add;
import static io.counters.redis.Fixtures.createCell;
import static io.counters.redis.Fixtures.createCells;
import static io.counters.redis.Fixtures.mark;
import static io.counters.redis.Fixtures.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.servers.RedisServer;
import io.counters.spi.Cell;
import io.counters.spi.DamagedRecord;
import io.counters.spi.ItemResult;
import io.counters.spi.Mark;
import io.counters.spi.Outcome;
import io.counters.spi.ReclaimScope;
import io.counters.spi.ScanListener;
import io.counters.spi.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoredDataTest {
    private final RedisServer redis = Fixtures.REDIS.get();
    private final Store store = Fixtures.open(redis.uri());
    private final String prefix = Fixtures.unique();
    private final List<DamagedRecord> damaged = new ArrayList<>();

    @AfterEach
    void close() {
        store.close();
    }

    @Test
    void anOperatorMayEditTheValue() {
        Cell cell = createCell(store);

        redis.command("HSET", LAYOUT.cellKey(cell.key()), "value", "32");

        assertThat(store.apply(add(cell), soon())).isEqualTo(new Outcome.Applied(32));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HSET format 2                   | upgrade the library
            HSET format one                 | its format
            HDEL format                     | its format
            HSET value 1.5                  | its value
            HSET value 007                  | its value
            HSET value 9223372036854775808  | its value
            HDEL epoch                      | its epoch
            HSET expires soon               | its expires
            HSET attributes a=%zz           | its attributes
            HDEL floor                      | its floor
            SET foreign                     | another type
            """)
    void aDamagedCellIsNamedAndLeftAloneAndFailsNoOther(String edit, String fault) {
        List<Cell> cells = createCells(store, prefix, 2);
        Cell bad = cells.get(0);
        String key = LAYOUT.cellKey(bad.key());
        store.apply(add(bad, mark("old", Optional.of(Fixtures.now()))), soon());
        List<String> words = new ArrayList<>(List.of(edit.split(" ")));
        words.add(1, key);
        redis.command(words.toArray(String[]::new));
        long writes = writes();

        Stream.<ThrowingCallable>of(
                        () -> store.read(Set.of(bad.key()), soon()),
                        () -> store.apply(add(bad), soon()),
                        () -> store.apply(add(bad).asFence(), soon()),
                        () -> store.create(Fixtures.newCell(bad.key()), soon()),
                        () -> store.remove(bad.key(), bad.epoch(), soon()),
                        () -> store.cells(prefix, Optional.empty(), soon()))
                .forEach(call -> assertThatThrownBy(call)
                        .isInstanceOf(StoreRejectedException.class)
                        .hasMessageContainingAll(key, fault));
        assertThat(Fixtures.list(store, prefix, damaged::add, () -> {})).containsExactly(cells.get(1));
        assertThat(Fixtures.reclaim(store, prefix, ReclaimScope.ALL, damaged::add))
                .containsExactly(0L);

        assertThat(damaged).map(DamagedRecord::key).containsExactly(bad.key(), bad.key());
        assertThat(writes()).isEqualTo(writes);
        assertThat(store.applyAll(List.of(add(bad), add(cells.get(1))), soon()).get(1))
                .isEqualTo(new ItemResult.Answered<>(new Outcome.Applied(0)));
    }

    @Test
    void aKeyOfAnotherTypeInPlaceOfTheMarksOrTheIndexStopsAScriptBeforeItWrites() {
        try (Store own = Fixtures.open(redis.uri() + "?prefix=" + prefix)) {
            Layout layout = new Layout(prefix);
            Cell cell = own.create(Fixtures.newCell("a"), soon());
            redis.command("SET", layout.marksKey("a"), "foreign");
            redis.command("SET", layout.marksKey("b"), "foreign");
            redis.command("SET", layout.indexKey(Layout.group("c")), "foreign");
            long writes = writes();

            Stream.<ThrowingCallable>of(
                            () -> own.apply(add(cell, mark("m")), soon()),
                            () -> own.remove("a", cell.epoch(), soon()),
                            () -> own.create(Fixtures.newCell("b"), soon()),
                            () -> own.create(Fixtures.newCell("c"), soon()))
                    .forEach(call -> assertThatThrownBy(call).isInstanceOf(StoreRejectedException.class));
            Fixtures.reclaim(own, "", ReclaimScope.ALL, damaged::add);

            assertThat(writes()).isEqualTo(writes);
            assertThat(damaged).map(DamagedRecord::key).containsExactly(layout.indexKey(Layout.group("c")), "a");
        }
    }

    @Test
    void aDamagedMarkIsNeitherReplacedNorRemoved() {
        Cell cell = createCells(store, prefix, 1).get(0);
        store.apply(add(cell, mark("expired", Optional.of(Fixtures.now()))), soon());
        redis.command("ZADD", LAYOUT.marksKey(cell.key()), "0", "bad x - 0");

        assertThatThrownBy(() -> store.apply(add(cell, mark("bad")), soon()))
                .isInstanceOf(StoreRejectedException.class);
        Fixtures.reclaim(store, prefix, ReclaimScope.ALL, damaged::add);

        assertThat(damaged).map(DamagedRecord::key).containsExactly(cell.key());
        assertThat(redis.command("ZRANGE", LAYOUT.marksKey(cell.key()), "0", "-1"))
                .containsExactly("bad x - 0");
    }

    @Test
    void whatAnEvictedCellLeavesIsNotInheritedAndIsReclaimed() {
        List<Cell> cells = createCells(store, prefix, 2);
        for (Cell cell : cells) {
            store.apply(add(cell, mark("m")), soon());
            redis.command("DEL", LAYOUT.cellKey(cell.key()));
        }

        Cell again = store.create(Fixtures.newCell(cells.get(0).key()), soon());
        assertThat(store.apply(add(again, mark("m")), soon())).isEqualTo(new Outcome.Applied(0));

        assertThat(Fixtures.reclaim(store, prefix, (key, cell) -> false, damaged::add))
                .containsExactly(0L);
        assertThat(Fixtures.reclaim(store, prefix, ReclaimScope.ALL, damaged::add))
                .containsExactly(2L);
        assertThat(Fixtures.reclaim(store, prefix, ReclaimScope.ALL, damaged::add))
                .containsExactly(0L);
        assertThat(redis.command("KEYS", "*" + cells.get(1).key())).isEmpty();
    }

    @Test
    void aStepThatIsRefusedIsRejectedOnlyIfItHasRemovedNothing() {
        List<Cell> cells = createCells(store, prefix, 2);
        cells.forEach(cell -> store.apply(add(cell, mark("m", Optional.of(Fixtures.now()))), soon()));
        redis.command("DEL", LAYOUT.cellKey(cells.get(0).key()));

        try (Store narrow = Fixtures.open("redis://" + Fixtures.user(redis, 0, prefix, "-unlink") + redis.address())) {
            ThrowingCallable step = () -> narrow.reclaim(prefix, Fixtures.now(), Optional.empty(), soon());

            assertThatThrownBy(step).isInstanceOf(OutcomeUnknownException.class);
            assertThat(redis.command("EXISTS", LAYOUT.marksKey(cells.get(1).key())))
                    .containsExactly("0");
            assertThatThrownBy(step).isInstanceOf(StoreRejectedException.class).hasMessageContaining("rights");
        }
    }

    @Test
    void aCellThatIsRemovedDuringAStepDoesNotCountAsReclaimed() {
        Cell cell = createCells(store, prefix, 1).get(0);
        ScanListener removing = new ScanListener() {
            @Override
            public void damaged(DamagedRecord record) {
                record.raise();
            }

            @Override
            public void read(int records) {
                store.remove(cell.key(), cell.epoch(), soon());
            }
        };

        assertThat(Fixtures.reclaim(store, prefix, ReclaimScope.ALL, removing)).containsExactly(0L);
    }

    @Test
    void reclaimingTakesBoundedStepsThroughAndPastCellsWithManyMarks() {
        List<Cell> cells = createCells(store, prefix, 5);
        List<Integer> hundreds = List.of(6, 25, 10, 0, 1);
        for (int i = 0; i < cells.size(); i++) {
            for (int hundred = 0; hundred < hundreds.get(i); hundred++) {
                Mark[] marks = IntStream.range(100 * hundred, 100 * hundred + 100)
                        .mapToObj(n -> mark("m" + n, Optional.of(Fixtures.now()).filter(at -> n % 2 == 0)))
                        .toArray(Mark[]::new);
                store.apply(add(cells.get(i), marks), soon());
            }
        }

        List<Long> steps = Fixtures.reclaim(store, prefix, ReclaimScope.ALL, damaged::add);

        assertThat(steps).allMatch(removed -> removed <= 1_000);
        assertThat(steps.stream().mapToLong(Long::longValue).sum()).isEqualTo(2_100);
    }

    @Test
    void namesWithBracesAndGlobsAreListedByPrefixWithoutWalkingTheDatabase() {
        List<String> names = List.of("{", "{}", "{a}", "}{", "*", "*a", "[a-z]", "?", "\\", "\0{1}", ":cell:");
        names.forEach(name -> store.create(Fixtures.newCell(prefix + name), soon()));
        redis.command("CONFIG", "RESETSTAT");

        for (String start : names) {
            assertThat(Fixtures.list(store, prefix + start, damaged::add, () -> {}))
                    .map(cell -> cell.key().substring(prefix.length()))
                    .containsExactlyInAnyOrderElementsOf(names.stream()
                            .filter(name -> name.startsWith(start))
                            .toList());
            assertThat(LAYOUT.keyOfCell(LAYOUT.cellKey(start))).isEqualTo(start);
        }

        assertThat(redis.command("INFO", "commandstats").get(0))
                .contains("cmdstat_zrange:")
                .doesNotContain("cmdstat_scan:", "cmdstat_keys:");
    }

    private long writes() {
        return Fixtures.statistic(redis, 0, "rdb_changes_since_last_save:");
    }
}
