package io.counters.upgrade;

import io.counters.servers.BareStore;
import io.counters.spi.Cell;
import io.counters.spi.Deadline;
import io.counters.spi.Mark;
import io.counters.spi.Page;
import io.counters.spi.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Shows what a place holds. Unlike a client's reads, it shows what has expired, and removes nothing. */
final class StoredRecords implements AutoCloseable {
    private final Store store;
    private final String prefix;

    StoredRecords(Place place) {
        store = BareStore.open(place.uri());
        prefix = place.namespace() + "/";
    }

    List<Cell> cells() {
        return all((cursor, deadline) -> store.cells(prefix, cursor, deadline));
    }

    List<Mark> marks(Cell cell) {
        return all((cursor, deadline) -> store.marks(cell.key(), cell.epoch(), cursor, deadline));
    }

    List<Mark> marks() {
        return cells().stream().flatMap(cell -> marks(cell).stream()).toList();
    }

    private static <T> List<T> all(BiFunction<Optional<String>, Deadline, Page<T>> pages) {
        List<T> items = new ArrayList<>();
        Optional<String> cursor = Optional.empty();
        do {
            Page<T> page = pages.apply(cursor, Deadline.after(Place.TIMEOUT));
            items.addAll(page.items());
            cursor = page.next();
        } while (cursor.isPresent());
        return items;
    }

    @Override
    public void close() {
        store.close();
    }
}
