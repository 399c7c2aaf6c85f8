package io.counters.etcd;

import io.counters.spi.Cell;
import io.counters.spi.Deadline;
import io.counters.spi.Mark;
import io.counters.spi.Page;
import io.counters.spi.Snapshot;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.kv.GetResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads and lists cells and their marks. */
record Cells(Connection connection, Keys keys) {
    Optional<StoredCell> read(String key, Deadline deadline) {
        return StoredCell.parse(key, connection.read(keys.cell(key), deadline).getKvs());
    }

    Map<String, Cell> read(Set<String> wanted, Deadline deadline) {
        Map<String, Cell> cells = new HashMap<>();
        for (List<String> batch : Connection.batches(List.copyOf(wanted))) {
            List<GetResponse> found =
                    connection.read(batch.stream().map(keys::cell).toList(), deadline);
            for (int i = 0; i < batch.size(); i++) {
                String key = batch.get(i);
                StoredCell.parse(key, found.get(i).getKvs()).ifPresent(stored -> cells.put(key, stored.cell()));
            }
        }
        return cells;
    }

    Optional<Snapshot> snapshot(String key, Set<String> names, Deadline deadline) {
        Optional<StoredCell> stored = read(key, deadline);
        // The marks' keys hold the epoch, which the first read gives and the second confirms.
        while (stored.isPresent() && !names.isEmpty()) {
            long epoch = stored.get().base().epoch();
            Stream<Range> marks = names.stream().map(name -> Range.of(keys.mark(key, epoch, name)));
            List<GetResponse> found = connection.read(
                    Stream.concat(Stream.of(keys.cell(key)), marks).toList(), deadline);
            stored = StoredCell.parse(key, found.get(0).getKvs());
            if (stored.isPresent() && stored.get().base().epoch() == epoch) {
                Map<String, Mark> byName = new HashMap<>();
                found.stream()
                        .skip(1)
                        .flatMap(mark -> mark.getKvs().stream())
                        .map(Values::mark)
                        .forEach(mark -> byName.put(mark.name(), mark));
                return Optional.of(new Snapshot(stored.get().cell(), byName));
            }
        }
        return stored.map(cell -> new Snapshot(cell.cell(), Map.of()));
    }

    Page<Cell> list(String prefix, Optional<String> cursor, Deadline deadline) {
        GetResponse found = page(keys.cells(prefix), cursor, deadline);
        Map<String, List<KeyValue>> byCell = new LinkedHashMap<>();
        for (KeyValue entry : found.getKvs()) {
            byCell.computeIfAbsent(keys.cellOf(entry), key -> new ArrayList<>()).add(entry);
        }
        // The page may end within its last cell, which then starts the next page.
        Optional<String> unfinished = last(found).map(keys::cellOf);
        unfinished.ifPresent(byCell::remove);
        List<Cell> cells = new ArrayList<>();
        byCell.forEach((key, entries) -> StoredCell.parse(key, entries).ifPresent(stored -> cells.add(stored.cell())));
        return new Page<>(cells, unfinished.map(keys::cellStart));
    }

    Page<Mark> marks(String key, long epoch, Optional<String> cursor, Deadline deadline) {
        GetResponse found = page(keys.marks(key, epoch), cursor, deadline);
        return new Page<>(
                found.getKvs().stream().map(Values::mark).toList(), last(found).map(Keys::after));
    }

    GetResponse page(Range range, Optional<String> cursor, Deadline deadline) {
        return connection.read(cursor.map(range::from).orElse(range), deadline);
    }

    /** Returns the last entry of a page that others follow. */
    static Optional<KeyValue> last(GetResponse page) {
        List<KeyValue> entries = page.getKvs();
        return page.isMore() ? Optional.of(entries.get(entries.size() - 1)) : Optional.empty();
    }
}
