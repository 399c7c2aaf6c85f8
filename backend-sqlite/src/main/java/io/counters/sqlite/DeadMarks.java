package io.counters.sqlite;

import io.counters.StoreRejectedException;
import io.counters.spi.Cell;
import io.counters.spi.DamagedRecord;
import io.counters.spi.ReclaimScope;
import io.counters.sqlite.Tables.PlacedMark;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Finds the marks that have expired or outlived their cell. */
final class DeadMarks {
    private DeadMarks() {}

    /** Returns the dead ones of a page, leaving out those of damaged cells and of keys outside the scope. */
    static Scan<PlacedMark> among(Scan<PlacedMark> page, ReclaimScope scope, Instant now, Session session)
            throws SQLException {
        Map<String, List<PlacedMark>> byKey = page.sound().stream()
                .collect(Collectors.groupingBy(found -> found.place().key(), TreeMap::new, Collectors.toList()));
        List<PlacedMark> dead = new ArrayList<>();
        List<DamagedRecord> damaged = new ArrayList<>(page.damaged());
        for (Map.Entry<String, List<PlacedMark>> marks : byKey.entrySet()) {
            Optional<Cell> cell;
            try {
                cell = Tables.cell(session, marks.getKey());
            } catch (StoreRejectedException e) {
                damaged.add(new DamagedRecord(marks.getKey(), e));
                continue;
            }
            if (scope.covers(marks.getKey(), cell)) {
                marks.getValue().stream()
                        .filter(found -> isDead(found, cell, scope, now))
                        .forEach(dead::add);
            }
        }
        return new Scan<>(dead, damaged, page.next());
    }

    private static boolean isDead(PlacedMark found, Optional<Cell> cell, ReclaimScope scope, Instant now) {
        long epoch = found.place().epoch();
        return cell.filter(owner -> owner.epoch() == epoch).isPresent()
                ? found.mark().isExpired(now)
                : scope.coversLeftovers(found.place().key(), epoch);
    }
}
