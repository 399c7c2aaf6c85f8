package io.counters.postgresql;

import io.counters.StoreUnavailableException;
import io.counters.spi.Cell;
import io.counters.spi.Deadline;
import io.counters.spi.ItemResult;
import io.counters.spi.Lookup;
import io.counters.spi.NewCell;
import io.counters.spi.Snapshot;
import io.counters.support.Batches;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** Inserts the cells of a batch that are absent, and then reads the others. */
record Creations(Database database, BiFunction<List<Lookup>, Deadline, List<ItemResult<Optional<Snapshot>>>> reader) {
    List<ItemResult<Cell>> create(List<NewCell> blanks, Deadline deadline) {
        // In one order, so that no two batches wait for each other.
        List<Cell> cells = blanks.stream()
                .map(NewCell::withNewEpoch)
                .sorted(Comparator.comparing(Cell::key))
                .toList();
        // An insert cannot pass over a row that is being written. So after one wait, it is singled out with no more.
        List<ItemResult<Boolean>> inserted = Batches.send(
                cells,
                Math.max(1, cells.size()),
                some -> insert(some, some.size() == cells.size() ? Database.SHORT_WAIT_MILLIS : 1, deadline),
                Failures::isLocked);
        Map<String, ItemResult<Cell>> results = new HashMap<>();
        for (int i = 0; i < cells.size(); i++) {
            if (inserted.get(i) instanceof ItemResult.Failed<Boolean> failed) {
                results.put(cells.get(i).key(), new ItemResult.Failed<>(failed.failure()));
            } else if (inserted.get(i).get()) {
                results.put(cells.get(i).key(), new ItemResult.Answered<>(cells.get(i)));
            }
        }
        List<Lookup> existing = cells.stream()
                .filter(cell -> !results.containsKey(cell.key()))
                .map(cell -> new Lookup(cell.key(), Set.of()))
                .toList();
        List<ItemResult<Optional<Snapshot>>> found =
                Batches.send(existing, Math.max(1, existing.size()), some -> reader.apply(some, deadline), e -> false);
        for (int i = 0; i < existing.size(); i++) {
            ItemResult<Optional<Snapshot>> snapshot = found.get(i);
            results.put(
                    existing.get(i).key(),
                    ItemResult.of(() -> snapshot.get()
                            .orElseThrow(() -> new StoreUnavailableException("it was removed as it was being read"))
                            .cell()));
        }
        return blanks.stream().map(blank -> results.get(blank.key())).toList();
    }

    private List<ItemResult<Boolean>> insert(List<Cell> cells, long lockMillis, Deadline deadline) {
        String[] notices =
                cells.stream().flatMap(cell -> Notices.of(cell.key()).stream()).toArray(String[]::new);
        Set<Long> epochs = database
                .write(Sql.CREATE + ";" + Notices.SEND, lockMillis, deadline, Json.cells(cells), notices)
                .get(0)
                .stream()
                .map(row -> row.number(0))
                .collect(Collectors.toSet());
        return cells.stream()
                .map(cell -> ItemResult.of(() -> epochs.contains(cell.epoch())))
                .toList();
    }
}
