package io.counters.etcd;

import io.counters.spi.Cell;
import io.counters.spi.Deadline;
import io.counters.spi.Mark;
import io.counters.spi.Page;
import io.counters.spi.ScanListener;
import io.counters.support.Batches;
import io.counters.support.Damage;
import io.counters.support.Plan;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.kv.GetResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads and lists cells and their marks. */
record StoredCellReader(EtcdConnection connection, Keys keys) {
    Optional<StoredCell> read(String key, Deadline deadline) {
        return StoredCell.parse(key, connection.read(keys.cell(key), deadline).getKvs());
    }

    Map<String, Cell> read(Set<String> wanted, Deadline deadline) {
        Map<String, Cell> cells = new HashMap<>();
        Function<String, Optional<Cell>> decoder = readUndecoded(wanted, deadline);
        wanted.forEach(key -> decoder.apply(key).ifPresent(cell -> cells.put(key, cell)));
        return cells;
    }

    /** Reads the cells now, and returns what decodes each of them. */
    Function<String, Optional<Cell>> readUndecoded(Set<String> wanted, Deadline deadline) {
        Map<String, List<KeyValue>> entries = new HashMap<>();
        for (List<String> batch : Batches.split(List.copyOf(wanted), EtcdConnection.BATCH)) {
            List<GetResponse> found =
                    connection.read(batch.stream().map(keys::cell).toList(), deadline);
            for (int i = 0; i < batch.size(); i++) {
                entries.put(batch.get(i), found.get(i).getKvs());
            }
        }
        return key -> decode(key, entries.getOrDefault(key, List.of()));
    }

    Page<Cell> list(String prefix, Optional<String> cursor, ScanListener listener, Deadline deadline) {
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
            Damage.passOver(() -> Keys.shown(first), listener, () -> keys.cellOf(first))
                    .flatMap(key -> Damage.passOver(() -> key, listener, () -> decode(key, entries)))
                    .flatMap(cell -> cell)
                    .ifPresent(cells::add);
        }
        return new Page<>(cells, next);
    }

    private static Optional<Cell> decode(String key, List<KeyValue> entries) {
        return StoredCell.parse(key, entries).map(StoredCell::cell);
    }

    Plan<Exchange, Boolean> hasMarks(Cell cell) {
        return Exchange.read(
                List.of(keys.marks(cell.key(), cell.epoch()).firstKey()),
                found -> Plan.done(!found.get().get(0).getKvs().isEmpty()));
    }

    Page<Mark> marks(String key, long epoch, Optional<String> cursor, Deadline deadline) {
        RangePage page = RangePage.read(connection, keys.marks(key, epoch), cursor, deadline);
        return new Page<>(page.entries().stream().map(Values::mark).toList(), page.next());
    }
}
