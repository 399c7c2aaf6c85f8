package io.counters.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.counters.StoreUnavailableException;
import io.counters.servers.FaultyProxy;
import io.counters.spi.Cell;
import io.counters.spi.CellRecord;
import io.counters.spi.Change;
import io.counters.spi.Condition;
import io.counters.spi.Effect;
import io.counters.spi.ItemResult;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Receipts;
import io.counters.spi.Snapshot;
import io.counters.spi.Store;
import io.counters.spi.StoredFormat;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StepsTest extends OnSchema {
    private static final String RECEIPTS =
            "SELECT floor || coalesce((SELECT string_agg(format(' %s:%s:%s', w, q, b), '')"
                    + " FROM unnest(writers, sequences, befores) r(w, q, b)), '') FROM counters_cells";

    @Test
    void receiptsAreKeptAndPrunedExactlyAsThePureStepDoes() throws SQLException {
        Store store = store();
        CellRecord model = new CellRecord(store.create(blank("n/long/-/a"), patiently()), Receipts.NONE);
        Random random = new Random(1);
        Set<Long> floors = new HashSet<>();
        Instant time = NOW;
        for (int i = 0; i < 1_100; i++) {
            // At first the receipts pile up, and later they age. Many sequences are equal, and some lag.
            time = time.plusMillis(i < 950 ? random.nextInt(2) : random.nextInt(20_000));
            long sequence = (time.toEpochMilli() - (random.nextInt(10) == 0 ? random.nextInt(400) : 0)) * 1_000;
            long writer = random.nextInt(4) == 0 ? random.nextInt(i + 1) : i;
            Change add = add(model.cell(), writer);
            Change change =
                    new Change(add.key(), add.epoch(), writer, sequence, time, add.condition(), add.effect(), false);
            change = random.nextInt(8) == 0 ? change.asFence() : change;

            CellRecord.Step step = model.step(change, Map.of());
            assertThat(store.apply(change, patiently())).as("step %d", i).isEqualTo(step.outcome());
            model = step instanceof CellRecord.Write write ? write.next() : model;
            if (floors.add(model.receipts().floor()) || i % 100 == 0) {
                assertThat(StoredFormat.parseReceipts(sql(RECEIPTS).get(0))).isEqualTo(model.receipts());
            }
        }
        assertThat(floors).hasSizeGreaterThan(10);
        assertThat(store.read(Set.of(model.cell().key()), patiently())).containsValue(model.cell());
    }

    /** Each kind of connection has a shorter way for changes of one row, which the conformance suite's keys seldom take. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void changesOfOneRowAnswerAsThePureStepDoes(boolean borrowing) {
        Store store = store(borrowing);
        Cell companion = store.create(blank("n/long/-/companion"), patiently());
        NewCell blank = new NewCell("n/long/-/a", 0, Map.of(), NOW, Optional.of(NOW.plusMillis(5)));
        CellRecord model = new CellRecord(store.create(blank, patiently()), Receipts.NONE);
        Random random = new Random(2);
        Set<Class<?>> outcomes = new HashSet<>();
        for (int i = 0; i < 400; i++) {
            Cell cell = model.cell();
            Change change = new Change(
                    cell.key(),
                    random.nextInt(10) == 0 ? 1 : cell.epoch(),
                    random.nextInt(2),
                    NOW.toEpochMilli() * 1_000 + i / 2 - random.nextInt(2),
                    NOW.plusMillis(random.nextInt(6)),
                    new Condition(
                            cell.value() + 1 - random.nextInt(8),
                            cell.value() - 1 + random.nextInt(8),
                            random.nextInt(4) == 0 ? Map.of("s", "x".repeat(random.nextInt(3))) : Map.of(),
                            Set.of()),
                    new Effect(
                            random.nextInt(4) == 0,
                            random.nextInt(9) - 4,
                            i > 200 && random.nextInt(8) == 0 ? Map.of("s", "x".repeat(1 + i % 2)) : Map.of(),
                            List.of(),
                            Optional.empty()),
                    false);
            List<Change> batch = random.nextBoolean() ? List.of(change, add(companion, 1)) : List.of(change);

            CellRecord.Step step = model.step(change, Map.of());
            assertThat(store.applyAll(batch, patiently()).get(0).get())
                    .as("%s on %s", change, model)
                    .isEqualTo(step.outcome());
            model = step instanceof CellRecord.Write write ? write.next() : model;
            outcomes.add(step.outcome().getClass());
        }
        assertThat(outcomes).hasSize(4);
        assertThat(store.read(Set.of(blank.key()), patiently())).containsValue(model.cell());
    }

    @Test
    void aLoneAddWaitsOnlyBrieflyAndAtReadCommittedWhateverTheServersDefault() throws Exception {
        Store store = closing(open(uri() + "&options=-c%20default_transaction_isolation=serializable"));
        Cell cell = store.create(blank("n/long/-/a"), patiently());
        store.apply(add(cell, 1), patiently());
        Connection rival = begin(Connection.TRANSACTION_READ_COMMITTED);
        sql(rival, "UPDATE counters_cells SET value = 10");

        assertLocked(ItemResult.of(() -> store.apply(add(cell, 1), patiently())));
        Future<ItemResult<Outcome>> call =
                inBackground(() -> ItemResult.of(() -> store.apply(add(cell, 1), patiently())));
        awaitLockWait(call);
        rival.commit();

        // On a busy machine the short wait can run out first.
        assertThat(call.get())
                .satisfiesAnyOf(
                        result -> assertThat(result).isEqualTo(new ItemResult.Answered<>(new Outcome.Applied(10))),
                        StepsTest::assertLocked);
    }

    @Test
    void aChangeThatWaitedForItsRowSeesTheMarkWrittenMeanwhile() throws Exception {
        Store store = store();
        Cell cell = store.create(blank("a"), patiently());
        Connection rival = begin(Connection.TRANSACTION_READ_COMMITTED);
        int waited = 0;
        // On a busy machine the short wait can run out first, and such a round shows nothing.
        for (int round = 0; waited < 3; round++) {
            Mark mark = mark("m" + round);
            sql(rival, "UPDATE counters_cells SET value = value");
            sql(rival, "INSERT INTO counters_marks VALUES ('a', %d, '%s', 1)".formatted(cell.epoch(), mark.name()));
            Future<ItemResult<Outcome>> call =
                    inBackground(() -> ItemResult.of(() -> store.apply(add(cell, 1, mark), patiently())));
            awaitLockWait(call);
            rival.commit();

            if (call.get() instanceof ItemResult.Answered<Outcome> answered) {
                assertThat(answered.get())
                        .isEqualTo(new Outcome.Refused(new Snapshot(cell, Map.of(mark.name(), mark))));
                waited++;
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void lockedRowsCostTheirBatchOneWaitAndFailNoOther(boolean borrowing) throws SQLException {
        Store store = store(borrowing);
        List<Cell> cells = create(store, 30);
        Connection application = begin(Connection.TRANSACTION_READ_COMMITTED);
        sql(application, "UPDATE counters_cells SET value = 0 WHERE key LIKE '%5'");
        int timeouts = lockTimeouts();

        List<ItemResult<Outcome>> results =
                store.applyAll(cells.stream().map(cell -> add(cell, 1)).toList(), patiently());

        assertThat(lockTimeouts()).isEqualTo(timeouts + 1);
        application.commit();
        for (int i = 0; i < cells.size(); i++) {
            if (i % 10 == 5) {
                assertLocked(results.get(i));
            } else {
                assertThat(results.get(i).get()).isEqualTo(new Outcome.Applied(0));
            }
        }
        assertThat(sql("SELECT sum(value), max(value) FROM counters_cells")).containsExactly("27|1");
    }

    @Test
    void aRowThatATransactionIsCreatingFailsNoOtherCreation() throws SQLException {
        Store store = store();
        Cell existing = store.create(blank("c"), patiently());
        sql(
                begin(Connection.TRANSACTION_READ_COMMITTED),
                "INSERT INTO counters_cells VALUES ('b', 1, 1, 0, '{}', 0, 0)");

        List<ItemResult<Cell>> results = store.createAll(List.of(blank("c"), blank("b"), blank("a")), patiently());

        assertThat(results.get(0).get()).isEqualTo(existing);
        assertLocked(results.get(1));
        assertThat(store.read(Set.of("a", "b"), patiently()))
                .isEqualTo(Map.of("a", results.get(2).get()));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBatchLocksItsRowsInTheOrderOfTheirKeys(boolean borrowing) throws SQLException {
        Store store = store(borrowing);
        List<Change> changes = new ArrayList<>(
                create(store, 10).stream().map(cell -> add(cell, 1)).toList());
        Collections.shuffle(changes, new Random(1));
        sql("""
                CREATE TABLE seen (n serial, key text);
                CREATE FUNCTION see() RETURNS trigger LANGUAGE plpgsql AS
                  $$ BEGIN INSERT INTO seen (key) VALUES (encode(new.key, 'escape')); RETURN new; END $$;
                CREATE TRIGGER see BEFORE UPDATE ON counters_cells FOR EACH ROW EXECUTE FUNCTION see()""");

        store.applyAll(changes, patiently());

        assertThat(sql("SELECT key FROM seen ORDER BY n")).hasSize(10).isSorted();
        assertThat(sql("SELECT count(DISTINCT xmin::text) FROM counters_cells"))
                .as("commits")
                .containsExactly("1");
    }

    @Test
    void aClientThatHearsNoReplyHoldsNoLock() throws Exception {
        FaultyProxy proxy = closing(FaultyProxy.to(server));
        Store stalled = storeBehind(proxy);
        Cell cell = stalled.create(blank("a"), patiently());
        proxy.holdReplies();

        Future<Outcome> held = inBackground(() -> stalled.apply(add(cell, 1), patiently()));
        await().until(() -> proxy.held() == 1);

        await().untilAsserted(() -> assertThat(sql("SELECT value FROM counters_cells FOR UPDATE SKIP LOCKED"))
                .containsExactly("1"));
        proxy.heal();
        assertThat(held.get()).isEqualTo(new Outcome.Applied(0));
    }

    @Test
    void addsThatHaveAppliedDoNotShareTheFailureOfTheRest() throws SQLException {
        Store store = store();
        List<Cell> cells = create(store, 2);
        Change repeated = add(cells.get(1), 1);
        store.apply(repeated, patiently());
        sql(begin(Connection.TRANSACTION_READ_COMMITTED), "SELECT FROM counters_cells WHERE value = 1 FOR UPDATE");

        List<ItemResult<Outcome>> results = store.applyAll(List.of(repeated, add(cells.get(0), 1)), patiently());

        assertLocked(results.get(0));
        assertThat(results.get(1).get()).isEqualTo(new Outcome.Applied(0));
    }

    @Test
    void anAttributeEditedByHandChangesNoOtherAnswer() throws SQLException {
        Store store = store();
        List<Cell> cells = create(store, 2);
        sql("UPDATE counters_cells SET value = -1, attributes = '{\"note\": \"a;gone;\"}' WHERE key LIKE '%0'");

        List<ItemResult<Outcome>> results = store.applyAll(
                List.of(add(cells.get(0), 1), add(cells.get(1), 1).asFence()), patiently());

        assertThat(results.get(1).get()).isEqualTo(new Outcome.Voided());
    }

    private Store store(boolean borrowing) {
        return borrowing ? closing(PostgresqlStore.using(pool(1))) : store();
    }

    private int lockTimeouts() {
        return server.log(0).split("due to lock timeout", -1).length;
    }

    private static void assertLocked(ItemResult<?> result) {
        assertThatThrownBy(result::get)
                .isInstanceOf(StoreUnavailableException.class)
                .hasMessageContaining("locked");
    }
}
