package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.NewCell;
import io.counters.spi.Snapshot;
import io.counters.spi.Store;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Creating, reading and listing cells. */
abstract class CellContract extends StoreSubject {
    CellContract(SharedStores stores) {
        super(stores);
    }

    @Test
    void everyClientOfAStoreGivesTheSameSchemeAndLocation() {
        assertThat(stores.get(0).scheme()).isNotBlank().isEqualTo(stores.get(1).scheme());
        assertThat(stores.get(0).location())
                .isNotBlank()
                .isEqualTo(stores.get(1).location());
    }

    @Test
    void aCreatedCellReadsBackWhole() {
        Instant now = clock.instant();
        Optional<Instant> expiry = Optional.of(in(HOUR).plusMillis(1));
        Map<String, String> attributes = Map.of("type", "down", "count", "3");

        Cell cell = store().create(new NewCell(prefix + "a", -7, attributes, now, expiry));

        assertThat(cell.epoch()).isNotNegative();
        assertThat(cell).isEqualTo(new Cell(prefix + "a", cell.epoch(), -7, attributes, now, now, expiry));
        assertThat(other().find(cell.key())).contains(cell);
        assertThat(other().snapshot(cell.key(), Set.of())).contains(new Snapshot(cell, Map.of()));
        assertThat(other().cells(prefix)).containsExactly(cell);
    }

    @Test
    void creatingAnExistingCellReturnsItAsItIsNow() {
        Cell cell = create("a", 1);
        other().apply(writer.add(cell, 2));

        assertThat(create("a", 100)).isEqualTo(cell.withValue(3));
        assertThat(valueOf(cell)).isEqualTo(3);
    }

    @Test
    void concurrentCreatorsAllGetTheSameCell() {
        List<Cell> cells = inParallel(8, i -> store(i).create(newCell("a", i)));

        assertThat(cells).containsOnly(other().reread(cells.get(0)));
    }

    @Test
    void theSameRequestToCreateDrawsANewEpochEachTime() {
        NewCell request = newCell("a", 0);
        Cell first = store().create(request);
        other().remove(first.key(), first.epoch());

        assertThat(store().create(request).epoch()).isNotEqualTo(first.epoch());
    }

    @Test
    void readingWhatIsAbsentFindsNothingAndCreatesNothing() {
        assertThat(store().read(Set.of())).isEmpty();
        assertThat(store().find(prefix + "a")).isEmpty();
        assertThat(store().snapshot(prefix + "a", Set.of("m"))).isEmpty();
        assertThat(store().marks(newCell("a", 0).withNewEpoch())).isEmpty();
        assertThat(other().cells(prefix)).isEmpty();
    }

    @Test
    void everyKindOfReadSeesTheLatestWriteOfAnotherClient() {
        Cell cell = create("a", 0);
        for (int value = 1; value <= 4; value++) {
            store(value).apply(writer.add(cell, 1));
            PatientStore reader = store(value + 1);

            assertThat(reader.reread(cell).value()).isEqualTo(value);
            assertThat(reader.snapshot(cell.key(), Set.of()).map(Snapshot::cell))
                    .contains(cell.withValue(value));
            assertThat(reader.cells(prefix)).containsExactly(cell.withValue(value));
        }
    }

    @Test
    void awkwardKeysAreKeptApartAndComeBackExactly() {
        List<String> names = AwkwardText.upTo(1_000 - prefix.length());
        List<Cell> cells =
                names.stream().map(name -> create(name, names.indexOf(name))).toList();
        List<String> keys = names.stream().map(name -> prefix + name).toList();

        assertThat(cells).map(Cell::key).isEqualTo(keys);
        assertThat(cells).map(Cell::epoch).doesNotHaveDuplicates();
        assertThat(other().read(keys)).isEqualTo(cells.stream().collect(Collectors.toMap(Cell::key, cell -> cell)));
        assertThat(other().cells(prefix)).containsExactlyInAnyOrderElementsOf(cells);
        for (String start : List.of("a", "A", "a/", "a%", "a_", "a\0", "a\\", "a*", "a\uffff", "a\udbff\udfff", "z")) {
            assertThat(other().cells(prefix + start))
                    .as("the cells that start with %s", start)
                    .containsExactlyInAnyOrderElementsOf(cells.stream()
                            .filter(cell -> cell.key().startsWith(prefix + start))
                            .toList());
        }
    }

    @Test
    void aKeyMayStartOrEndWithAnything() {
        for (String key : List.of("__" + namespace + "__", "\0" + namespace, "/" + namespace, " " + namespace + " ")) {
            Cell cell = store().create(new NewCell(key, 1, Map.of(), clock.instant(), Optional.empty()));

            assertThat(other().cells(key)).containsExactly(cell);
            other().remove(key, cell.epoch());
        }
    }

    @Test
    void attributesHoldAnyTextUnderNamesThatALayoutMightUseItself() {
        Map<String, String> attributes = Map.of(
                "value",
                String.join("", AwkwardText.SAMPLES),
                "epoch",
                " ",
                "key",
                "007",
                "v",
                AwkwardText.ofBytes(2_000, "\u20ac"));
        Cell created = store().create(new NewCell(prefix + "a", 1, attributes, clock.instant(), Optional.empty()));
        Cell changed = create("b", 1);
        store().apply(writer.setAttributes(changed, Map.of(), attributes));

        for (Cell cell : List.of(created, changed)) {
            assertThat(other().reread(cell).attributes()).isEqualTo(attributes);
            assertThat(other().apply(writer.setAttributes(cell, attributes, Map.of())))
                    .isEqualTo(applied(1));
        }
    }

    @Test
    void aThousandCellsAreReadAtOnceAndListedOnceEachWhileOthersAreRemoved() {
        List<Cell> cells = inParallel(
                        8,
                        thread -> IntStream.range(0, 130)
                                .mapToObj(i -> store(thread).create(newCell(i + "-" + thread, i)))
                                .toList())
                .stream()
                .flatMap(List::stream)
                .toList();
        Map<String, Cell> wanted =
                cells.stream().limit(Store.MAX_KEYS - 10).collect(Collectors.toMap(Cell::key, cell -> cell));
        List<String> keys = new ArrayList<>(wanted.keySet());
        keys.addAll(numbered(prefix + "absent", 10));

        assertThat(other().read(keys)).isEqualTo(wanted);

        // The first and last of a page are what an offset or a cursor would lean on.
        List<Cell> listed = other().cells(prefix, page -> {
            if (!page.isEmpty()) {
                Stream.of(page.get(0), page.get(page.size() - 1))
                        .forEach(cell -> store().remove(cell.key(), cell.epoch()));
            }
        });
        assertThat(listed).hasSameSizeAs(cells);
        assertThat(Set.copyOf(listed)).isEqualTo(Set.copyOf(cells));
    }

    @Test
    void whatAStoreWroteOutlivesItAndClosingItLeavesOthersWorking() {
        Cell cell;
        Change change;
        try (Store third = stores.openAnother()) {
            cell = new PatientStore(third).create(newCell("a", 1));
            change = writer.add(cell, 1, List.of(mark("m")));
            new PatientStore(third).apply(change);
        }

        assertThat(store().apply(change)).isEqualTo(applied(1));
        assertThat(store().marks(cell)).containsExactly(mark("m"));
        assertThat(valueOf(cell)).isEqualTo(2);
    }
}
