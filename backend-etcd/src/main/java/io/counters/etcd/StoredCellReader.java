package io.counters.etcd;

import io.counters.spi.Cell;
import io.counters.spi.DamagedRecord;
import io.counters.spi.Deadline;
import io.counters.spi.Mark;
import io.counters.spi.Page;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.kv.GetResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Reads and lists cells and their marks. */
record StoredCellReader(EtcdConnection connection, Keys keys) {
    Optional<StoredCell> read(String key, Deadline deadline) {
        return StoredCell.parse(key, connection.read(keys.cell(key), deadline).getKvs());
    }

    Map<String, Cell> read(Set<String> wanted, Consumer<DamagedRecord> onDamaged, Deadline deadline) {
        Map<String, Cell> cells = new HashMap<>();
        for (List<String> batch : EtcdConnection.batches(List.copyOf(wanted))) {
            List<GetResponse> found =
                    connection.read(batch.stream().map(keys::cell).toList(), deadline);
            for (int i = 0; i < batch.size(); i++) {
                String key = batch.get(i);
                readable(key, found.get(i).getKvs(), onDamaged).ifPresent(cell -> cells.put(key, cell));
            }
        }
        return cells;
    }

    Page<Cell> list(String prefix, Optional<String> cursor, Consumer<DamagedRecord> onDamaged, Deadline deadline) {
        RangePage page = RangePage.read(connection, keys.cells(prefix), cursor, deadline);
        List<List<KeyValue>> byCell = new ArrayList<>(page.entries().stream()
                .collect(Collectors.groupingBy(Keys::cellStartOf, LinkedHashMap::new, Collectors.toList()))
                .values());
        Optional<String> next = page.next();
        if (page.isFull() && byCell.size() == 1) {
            // No sound cell has that many keys, so this one is reported below.
            next = RangePage.skip(Keys.cellStartOf(page.entries().get(0)));
        } else if (page.isFull()) {
            // The page may end within its last cell, which then starts the next page.
            next = page.resumeAt(byCell.remove(byCell.size() - 1).get(0).getKey());
        }
        List<Cell> cells = new ArrayList<>();
        for (List<KeyValue> entries : byCell) {
            KeyValue first = entries.get(0);
            Damage.passOver(() -> Keys.shown(first), onDamaged, () -> Optional.of(keys.cellOf(first)))
                    .flatMap(key -> readable(key, entries, onDamaged))
                    .ifPresent(cells::add);
        }
        return new Page<>(cells, next);
    }

    private static Optional<Cell> readable(String key, List<KeyValue> entries, Consumer<DamagedRecord> onDamaged) {
        return Damage.passOver(
                () -> key, onDamaged, () -> StoredCell.parse(key, entries).map(StoredCell::cell));
    }

    Exchange<Boolean> hasMarks(Cell cell) {
        return new Exchange.Read<>(
                List.of(keys.marks(cell.key(), cell.epoch()).firstKey()),
                found -> new Exchange.Done<>(!found.get().get(0).getKvs().isEmpty()));
    }

    Page<Mark> marks(String key, long epoch, Optional<String> cursor, Deadline deadline) {
        RangePage page = RangePage.read(connection, keys.marks(key, epoch), cursor, deadline);
        return new Page<>(page.entries().stream().map(Values::mark).toList(), page.next());
    }
}
