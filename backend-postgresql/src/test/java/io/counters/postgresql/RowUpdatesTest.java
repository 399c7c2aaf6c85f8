package io.counters.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.StoreRejectedException;
import io.counters.spi.Cell;
import io.counters.spi.CellRecord;
import io.counters.spi.Change;
import io.counters.spi.Condition;
import io.counters.spi.Effect;
import io.counters.spi.ItemResult;
import io.counters.spi.Outcome;
import io.counters.spi.Receipts;
import io.counters.spi.Store;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One statement that changes many rows must decide each as the procedure and the pure step do. */
class RowUpdatesTest extends OnSchema {
    private static final List<String> TEXTS = List.of("x", "NULL", "\"a\": {b}, \\ ;=&+%\0é");
    private static final List<Long> VALUES = List.of(Long.MIN_VALUE, -1L, 0L, Long.MAX_VALUE);

    @ParameterizedTest
    @ValueSource(strings = {"", "&binaryTransfer=false", "&prepareThreshold=0", "&preferQueryMode=simple"})
    void eachRowOfABatchGoesByItsOwnChange(String options) {
        Store store = closing(open(uri() + options));
        List<CellRecord> models = new ArrayList<>();
        create(store, 6).forEach(cell -> models.add(new CellRecord(cell, Receipts.NONE)));
        Random random = new Random(1);

        for (int round = 0; round < 50; round++) {
            Collections.shuffle(models, random);
            List<Change> changes = new ArrayList<>();
            List<Outcome> expected = new ArrayList<>();
            for (int i = 0, size = 1 + random.nextInt(models.size()); i < size; i++) {
                Change change = drawn(models.get(i).cell(), random);
                CellRecord.Step step = models.get(i).step(change, Map.of());
                changes.add(change);
                expected.add(step.outcome());
                if (step instanceof CellRecord.Write write) {
                    models.set(i, write.next());
                }
            }

            assertThat(store.applyAll(changes, patiently()).stream().map(ItemResult::get))
                    .containsExactlyElementsOf(expected);
        }
        for (CellRecord model : models) {
            assertThat(store.read(Set.of(model.cell().key()), patiently())).containsValue(model.cell());
        }
    }

    private static Change drawn(Cell cell, Random random) {
        String name = TEXTS.get(random.nextInt(TEXTS.size()));
        String text = TEXTS.get(random.nextInt(TEXTS.size()));
        boolean assigns = random.nextBoolean();
        return change(
                cell,
                random.nextInt(3),
                new Condition(
                        assigns ? Long.MIN_VALUE : Long.MIN_VALUE + 1,
                        Long.MAX_VALUE,
                        Map.of(name, random.nextInt(4) == 0 ? text : cell.attribute(name)),
                        Set.of()),
                new Effect(
                        assigns,
                        assigns ? VALUES.get(random.nextInt(VALUES.size())) : -1,
                        random.nextBoolean() ? Map.of(text, name) : Map.of(),
                        List.of(),
                        Optional.empty()));
    }

    /** The server decides such a row a second time, and must then pair it with the same change. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "value = 7                                                  | Applied[before=7]",
                "value = 8                                                  | Refused",
                "attributes = '{\"gate\": \"shut\"}'                        | Refused",
                "epoch = epoch # 1                                          | Gone",
                "writers = '{1}', sequences = '{%d}', befores = '{NULL}'    | Voided",
                "writers = '{1}', sequences = '{%d}', befores = '{3}'       | Applied[before=3]"
            })
    void aRowThatChangesWhileItsBatchWaitsIsDecidedAsItThenIs(String meanwhile, String answer) throws Exception {
        Store store = store();
        Connection rival = begin(Connection.TRANSACTION_READ_COMMITTED);
        List<Cell> cells = create(store, 3);
        List<Change> changes = IntStream.range(0, 3)
                .mapToObj(i -> change(
                        cells.get(i),
                        1,
                        new Condition(0, 6 + i, Map.of("gate", ""), Set.of()),
                        new Effect(true, 100 + i, Map.of("gate", "open"), List.of(), Optional.empty())))
                .toList();
        sql(
                rival,
                "UPDATE counters_cells SET "
                        + meanwhile.formatted(changes.get(1).sequence()) + " WHERE key = 'n/long/-/1'");

        Future<List<ItemResult<Outcome>>> call = inBackground(() -> store.applyAll(changes, patiently()));
        awaitLockWait(call);
        rival.commit();

        // On a busy machine the short wait can run out first. Nothing is then written to that row.
        Outcome outcome = call.get().get(1) instanceof ItemResult.Answered<Outcome> answered
                ? answered.get()
                : store.apply(changes.get(1), patiently());
        assertThat(outcome.toString()).startsWith(answer);
        assertThat(sql("SELECT value = 100 + row_number() OVER (ORDER BY key) - 1 FROM counters_cells ORDER BY key"))
                .containsExactly("t", meanwhile.equals("value = 7") ? "t" : "f", "t");
    }

    /** A write would fill the gap with nulls, and a change that has applied would then pass for void. */
    @ParameterizedTest
    @CsvSource({"befores, 2", "befores, 3", "sequences, 1", "sequences, 3"})
    void noChangeAppliesToReceiptsThatDoNotLineUp(String column, long writer) throws SQLException {
        Store store = store();
        Cell cell = create(store, 1).get(0);
        store.apply(add(cell, 1), patiently());
        store.apply(add(cell, 2), patiently());
        sql("UPDATE counters_cells SET %1$s = %1$s[:1]".formatted(column));

        assertThatThrownBy(() -> store.apply(add(cell, writer), patiently()))
                .isInstanceOf(StoreRejectedException.class)
                .hasMessageContaining("do not line up");
        assertThat(sql("SELECT value FROM counters_cells")).containsExactly("2");
    }

    private static Change change(Cell cell, long writer, Condition condition, Effect effect) {
        return new Change(
                cell.key(), cell.epoch(), writer, add(cell, writer).sequence(), NOW, condition, effect, false);
    }
}
