package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Condition;
import io.counters.spi.Effect;
import io.counters.spi.Lookup;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Snapshot;
import io.counters.spi.Store;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each item of a batch fares as it would alone. Only a backend's own tests can put a damaged record among them. */
abstract class BatchContract extends StoreSubject {
    BatchContract(SharedStores stores) {
        super(stores);
    }

    @Test
    void creatingKeepsTheCellsThatExist() {
        Cell existing = create("b", 2);

        List<Cell> cells = other().createAll(List.of(newCell("a", 1), newCell("b", 20), newCell("c", 3)));

        assertThat(cells).extracting(Cell::value).containsExactly(1L, 2L, 3L);
        assertThat(cells.get(1)).isEqualTo(existing);
        assertThat(cells).extracting(Cell::epoch).doesNotHaveDuplicates();
        assertThat(cells).allSatisfy(cell -> assertThat(store().reread(cell)).isEqualTo(cell));
    }

    @Test
    void eachLookupFindsItsOwnCellAndMarks() {
        Cell plain = create("plain", 1);
        Cell marked = create("marked", 2);
        writeMarks(marked, marks("m", 3));

        List<Optional<Snapshot>> found = other().snapshotAll(List.of(
                new Lookup(marked.key(), Set.of("m1", "absent")),
                new Lookup(prefix + "absent", Set.of("m1")),
                new Lookup(plain.key(), Set.of("m1"))));

        assertThat(found)
                .containsExactly(
                        Optional.of(new Snapshot(store().reread(marked), Map.of("m1", mark("m1")))),
                        Optional.empty(),
                        Optional.of(new Snapshot(plain, Map.of())));
    }

    @Test
    void eachChangeHasItsOwnOutcome() {
        Cell first = create("first", 1);
        Cell full = create("full", 10);
        Cell marked = create("marked", 0);
        Cell removed = create("removed", 0);
        Cell stale = create("stale", 5);
        Cell repeated = create("repeated", 7);
        Cell fenced = create("fenced", 0);
        writeMarks(marked, List.of(mark("task")));
        other().remove(removed.key(), removed.epoch());
        other().apply(new Writer(clock).add(stale, 100));
        Change sentBefore = writer.add(repeated, 1);
        store().apply(sentBefore);

        List<Outcome> outcomes = store().applyAll(List.of(
                writer.add(first, 1, List.of(mark("task"))),
                addIf(full, new Condition(0, 9, Map.of(), Set.of())),
                addIf(marked, new Condition(0, 9, Map.of(), Set.of("task"))),
                writer.add(removed, 1),
                writer.add(stale, 1),
                sentBefore,
                writer.add(fenced, 1).asFence()));

        assertThat(outcomes)
                .containsExactly(
                        applied(1),
                        refused(full),
                        refused(other().reread(marked), mark("task")),
                        new Outcome.Gone(),
                        applied(105),
                        applied(7),
                        new Outcome.Voided());
        assertThat(Stream.of(first, full, marked, stale, repeated, fenced).map(this::valueOf))
                .containsExactly(2L, 10L, 1L, 106L, 8L, 0L);
        assertThat(other().marks(first)).containsExactly(mark("task"));
    }

    @Test
    void fencesFindTheReceiptsOfABatchAndStopOneThatComesLate() {
        List<Cell> cells = createCells(6);
        List<Change> changes = cells.stream().map(cell -> writer.add(cell, 1)).toList();
        store().applyAll(changes.subList(0, 3));

        List<Outcome> settled =
                changes.stream().map(Change::asFence).map(other()::apply).toList();
        store().applyAll(changes);

        assertThat(settled.subList(0, 3)).containsOnly(applied(0));
        assertThat(settled.subList(3, 6)).containsOnly(new Outcome.Voided());
        assertThat(cells.stream().map(this::valueOf)).containsExactly(1L, 1L, 1L, 0L, 0L, 0L);
    }

    @Test
    void batchesThatRaceForTheSameCellsInAnyOrderCountEachItemOnce() {
        List<Cell> cells = createCells(8);
        int rounds = 5;

        List<List<Outcome>> outcomes = inParallel(3, rounds, thread -> {
            Writer own = new Writer(clock);
            return store(thread)
                    .applyAll(IntStream.range(0, cells.size())
                            .mapToObj(i -> cells.get(thread % 2 == 0 ? i : cells.size() - 1 - i))
                            .map(cell -> own.add(cell, 1))
                            .toList());
        });

        assertThat(outcomes).allSatisfy(batch -> assertThat(batch).hasOnlyElementsOfType(Outcome.Applied.class));
        assertThat(cells.stream().map(this::valueOf)).containsOnly(3L * rounds);
    }

    @Test
    void aBatchMayHoldMoreItemsThanARequest() {
        int count = Math.min(Store.MAX_KEYS, 5 * stores.get(0).batchSize());
        List<NewCell> blanks =
                IntStream.range(0, count).mapToObj(i -> newCell("n" + i, i)).toList();

        List<Cell> cells = store().createAll(blanks);
        List<Outcome> outcomes =
                store().applyAll(cells.stream().map(cell -> writer.add(cell, 1)).toList());
        List<Optional<Snapshot>> found = other().snapshotAll(cells.stream()
                .map(cell -> new Lookup(cell.key(), Set.of()))
                .toList());

        assertThat(outcomes)
                .isEqualTo(blanks.stream().map(blank -> applied(blank.value())).toList());
        assertThat(found.stream().map(snapshot -> snapshot.orElseThrow().cell().value()))
                .isEqualTo(oneTo(count));
    }

    @Test
    void aBatchMayHoldMoreBytesThanARequest() {
        List<Mark> large = marks("m".repeat(290), Store.MAX_MARKS);
        List<Cell> cells = createCells(Math.min(60, 2 * stores.get(0).batchSize()));

        List<Outcome> outcomes = store().applyAll(
                        cells.stream().map(cell -> writer.add(cell, 1, large)).toList());
        List<Optional<Snapshot>> found = other().snapshotAll(cells.stream()
                .map(cell -> new Lookup(cell.key(), Set.copyOf(namesOf(large))))
                .toList());

        assertThat(outcomes).containsOnly(applied(0));
        assertThat(found)
                .allSatisfy(
                        snapshot -> assertThat(snapshot.orElseThrow().marks()).hasSameSizeAs(large));
    }

    private List<Cell> createCells(int count) {
        return store().createAll(numbered("n", count).stream()
                .map(name -> newCell(name, 0))
                .toList());
    }

    private Change addIf(Cell cell, Condition condition) {
        return writer.change(cell, condition, new Effect(false, 1, Map.of(), List.of(), Optional.empty()));
    }
}
