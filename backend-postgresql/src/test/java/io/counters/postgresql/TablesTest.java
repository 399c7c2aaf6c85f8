package io.counters.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.counters.Counters;
import io.counters.StoreRejectedException;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Condition;
import io.counters.spi.DamagedRecord;
import io.counters.spi.Effect;
import io.counters.spi.ItemResult;
import io.counters.spi.Mark;
import io.counters.spi.Outcome;
import io.counters.spi.Page;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Snapshot;
import io.counters.spi.Store;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablesTest extends OnSchema {
    /** As after a dump of the tables alone. */
    @Test
    void aMissingProcedureBringsNoEmptyTablesThatHideTheRealOnes() throws SQLException {
        counters().atomicLong("a").add(5);
        sql("DROP PROCEDURE counters_apply_1; CREATE SCHEMA first" + name);
        Counters counters = counters(closing(open(server.uri() + "?schema=first" + name + "," + name)));

        assertThat(counters.atomicLong("a").add(1, "key")).isEqualTo(6);
    }

    @Test
    void clientsThatStartAtOnceAllCreateTheTablesAndCount() throws Exception {
        CyclicBarrier start = new CyclicBarrier(8);
        List<Future<Long>> clients = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            Counters counters = counters();
            clients.add(inBackground(() -> {
                counters.atomicLong("a").get();
                start.await();
                return counters.atomicLong("a").increment();
            }));
        }

        List<Long> values = new ArrayList<>();
        for (Future<Long> client : clients) {
            values.add(client.get());
        }
        assertThat(values).containsExactlyInAnyOrder(1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L);
        assertThat(server.log(0)).doesNotContain("duplicate key", "tuple concurrently");
    }

    @Test
    void readingCreatesNothing() throws SQLException {
        Counters counters = counters();

        assertThat(counters.atomicLong("a").get()).isZero();
        assertThat(counters.shardedCounter("a").sum()).isZero();
        assertThat(store().cells("", Optional.empty(), patiently()).items()).isEmpty();

        assertThat(sql("SELECT to_regclass('counters_cells')")).containsExactly("null");
    }

    @Test
    void aRoleWithNoRightToCreateRunsOnTheManualsSql() throws Exception {
        Counters counters = counters(storeOfNewRole());
        for (ThrowingCallable call :
                List.<ThrowingCallable>of(counters.atomicLong("a")::get, counters.atomicLong("a")::increment)) {
            assertThatThrownBy(call).isInstanceOf(StoreRejectedException.class).hasMessageContaining("run the SQL");
        }

        String migration = manualsSql("--liquibase formatted sql");
        sql(migration + "GRANT USAGE ON SCHEMA %1$s TO %1$s".formatted(name));
        assertThatThrownBy(counters.atomicLong("a")::increment)
                .isInstanceOf(StoreRejectedException.class)
                .hasMessageContainingAll("permission denied", "grant");
        sql(manualsSql("GRANT").replace("public", name).replace("app", name));

        assertThat(counters.atomicLong("a").add(2, "key")).isEqualTo(2);
        assertThat(counters.atomicLong("a").add(2, "key")).isEqualTo(2);
        counters.shardedCounter("b").add(3, "key");
        counters.admin().deleteShardedCounter("b").join();
        counters.admin().sweep();
        assertThat(sql("SELECT count(*) FROM counters_marks")).containsExactly("1");
        assertThat(migration).endsWith(Sql.schema().split("\n", 2)[1]);
    }

    @Test
    void aMissingTableOfMarksIsNotTakenForAnEmptyStore() throws SQLException {
        counters().atomicLong("a").add(5);
        sql("DROP TABLE counters_marks");

        assertThat(counters().atomicLong("a").get()).isEqualTo(5);
    }

    @Test
    void plainAddsRewriteTheirRowInPlace() throws SQLException {
        Store store = store();
        Cell cell = store.create(blank("n/long/-/a"), patiently());
        for (int i = 0; i < 200; i++) {
            store.apply(add(cell, 1 + i % 3), patiently());
        }
        // A connection reports its statistics when it ends.
        store.close();

        String updates =
                "SELECT n_tup_upd, n_tup_hot_upd FROM pg_stat_user_tables WHERE relid = 'counters_cells'::regclass";
        await().untilAsserted(() -> assertThat(sql(updates)).containsExactly("200|200"));
    }

    @Test
    void recordsOfFormatOneKeepTheirMeaning() throws Exception {
        try (InputStream recorded = getClass().getResourceAsStream("format-1.sql")) {
            sql(new String(recorded.readAllBytes(), UTF_8));
        }
        Store store = store();
        Instant created = Instant.parse("2026-01-01T00:00:00Z");
        Cell cell = new Cell(
                "default/long/-/caf\u00e9\0",
                7,
                42,
                Map.of("site", "eu west/1"),
                created,
                created.plusMillis(1),
                Optional.of(Instant.parse("2100-01-01T00:00:00Z")));
        Mark key = new Mark("order-1", 2, OptionalLong.of(42), Optional.of(Instant.parse("2099-01-01T00:00:00Z")));
        Mark task = new Mark("task", -1, OptionalLong.empty(), Optional.empty());

        assertThat(store.snapshot(cell.key(), Set.of("order-1", "task"), patiently()))
                .contains(new Snapshot(cell, Map.of("order-1", key, "task", task)));
        assertThat(Stream.of(new long[] {11, 2000}, new long[] {12, 3000}, new long[] {13, 1000})
                        .map(by -> new Change(cell.key(), 7, by[0], by[1], created, Condition.NONE, Effect.NONE, false))
                        .map(change -> store.apply(change, patiently())))
                .containsExactly(new Outcome.Applied(40), new Outcome.Voided(), new Outcome.Forgotten(3000));
        assertThat(counters(store).atomicLong("caf\u00e9\0").add(2, "order-1")).isEqualTo(42);
    }

    @ParameterizedTest
    @CsvSource({"format = 2,upgrade the library", "format = 0,damaged"})
    void aRowOfAnotherFormatIsNamedAndLeftAloneAndFailsNoOther(String edit, String message) throws SQLException {
        Store store = store();
        Cell bad = store.create(blank("n/long/-/bad"), patiently());
        Cell good = store.create(blank("good"), patiently());
        store.apply(add(bad, 1, new Mark("m", 1, OptionalLong.empty(), Optional.of(NOW))), patiently());
        sql("UPDATE counters_cells SET " + edit + " WHERE key = 'n/long/-/bad'");

        List<ItemResult<Outcome>> results = store.applyAll(List.of(add(bad, 1), add(good, 1)), patiently());

        assertThat(results.get(1).get()).isEqualTo(new Outcome.Applied(0));
        for (ThrowingCallable call : List.<ThrowingCallable>of(
                results.get(0)::get,
                () -> store.apply(add(bad, 1), patiently()),
                () -> store.read(Set.of(bad.key()), patiently()),
                () -> store.create(blank("n/long/-/bad"), patiently()),
                () -> store.remove(bad.key(), bad.epoch(), patiently()))) {
            assertThatThrownBy(call)
                    .isInstanceOf(StoreRejectedException.class)
                    .hasMessageContainingAll("counters_cells", bad.key(), message);
        }
        List<DamagedRecord> damaged = new ArrayList<>();
        store.reclaimWithin("", ReclaimScope.ALL, NOW, Optional.empty(), damaged::add, patiently());
        assertThat(damaged).map(DamagedRecord::key).containsExactly(bad.key());
        assertThat(
                        sql(
                                "SELECT value, (SELECT count(*) FROM counters_marks) FROM counters_cells WHERE key = 'n/long/-/bad'"))
                .containsExactly("1|1");
    }

    @Test
    void aListingGetsPastPagesOfKeysThatAreNoText() throws SQLException {
        Store store = store();
        store.create(blank("a"), patiently());
        store.create(blank("c"), patiently());
        sql("INSERT INTO counters_cells SELECT 'b\\377'::bytea || int4send(i), 1, 1, 0, '{}', 0, 0"
                + " FROM generate_series(1, 2100) i");

        List<DamagedRecord> damaged = new ArrayList<>();
        List<Cell> listed = new ArrayList<>();
        Optional<String> cursor = Optional.empty();
        do {
            Page<Cell> page = store.readableCells("", cursor, damaged::add, patiently());
            listed.addAll(page.items());
            cursor = page.next();
        } while (cursor.isPresent());

        assertThat(listed).map(Cell::key).containsExactly("a", "c");
        assertThat(damaged).hasSize(2_100);
    }

    private Store storeOfNewRole() throws SQLException {
        sql("CREATE ROLE %s LOGIN PASSWORD 'secret'".formatted(name));
        return closing(open(uri().replace("postgres@", name + ":secret@")));
    }

    private static String manualsSql(String start) throws IOException {
        Matcher block = Pattern.compile("(?ms)^```sql\n(" + start + ".*?)^```$")
                .matcher(Files.readString(Path.of("../docs/stores/postgresql.md")));
        assertThat(block.find()).isTrue();
        return block.group(1);
    }
}
