package io.counters.simulation;

import io.counters.spi.Cell;
import io.counters.spi.CellRecord;
import io.counters.spi.Mark;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * What one site stores. A cell and each of its marks are separate records. They reach the other site one by one, late
 * and out of order, removals too, and the newest write of a record wins.
 */
final class Records {
    record MarkId(String key, long epoch, String name) {}

    /** The content is empty if the record was removed. */
    private record Version<T>(long order, Records origin, Optional<T> content) {}

    static final int LONGEST_STALL_MILLIS = 6_000;

    private final World world;
    private final Consumer<String> onChange;
    private final Map<String, Version<CellRecord>> cells = new TreeMap<>();
    private final Map<MarkId, Version<Mark>> marks = new LinkedHashMap<>();
    private final Map<String, Long> stalledUntil = new HashMap<>();
    private Records replica;
    private int lagMillis;

    Records(World world, Consumer<String> onChange) {
        this.world = world;
        this.onChange = onChange;
    }

    void replicateTo(Records replica, int lagMillis) {
        this.replica = replica;
        this.lagMillis = lagMillis;
    }

    Optional<CellRecord> record(String key) {
        return Optional.ofNullable(cells.get(key)).flatMap(Version::content);
    }

    Optional<Cell> cell(String key) {
        return record(key).map(CellRecord::cell);
    }

    List<Cell> cells(String prefix) {
        return cells.keySet().stream()
                .filter(key -> key.startsWith(prefix))
                .flatMap(key -> cell(key).stream())
                .toList();
    }

    boolean wasWrittenHere(Cell cell) {
        return cells.get(cell.key()).origin().equals(this);
    }

    Optional<Mark> mark(MarkId id) {
        return Optional.ofNullable(marks.get(id)).flatMap(Version::content);
    }

    List<MarkId> marks(Predicate<MarkId> wanted) {
        return marks.keySet().stream()
                .filter(id -> mark(id).isPresent() && wanted.test(id))
                .toList();
    }

    void write(String key, Optional<CellRecord> content) {
        var version = new Version<>(world.tick(), this, content);
        boolean first = cells.put(key, version) == null;
        if (first && replica != null && world.mayStall.test(key) && world.dice.strikes(Fault.REPLICATION_STALLED)) {
            stalledUntil.put(key, world.timeline.now() + world.dice.upToMillis(LONGEST_STALL_MILLIS));
        }
        onChange.accept(key);
        ship(Math.max(0, stalledUntil.getOrDefault(key, 0L) - world.timeline.now()), () -> {
            replica.receive(replica.cells, key, version);
            replica.onChange.accept(key);
        });
    }

    void write(MarkId id, Optional<Mark> content) {
        var version = new Version<>(world.tick(), this, content);
        marks.put(id, version);
        ship(0, () -> replica.receive(replica.marks, id, version));
    }

    private void ship(long stall, Runnable arrival) {
        if (replica != null) {
            int most = world.dice.strikes(Fault.RECORD_DELAYED) ? Link.LONGEST_DELAY_MILLIS : lagMillis;
            world.timeline.after(stall + world.dice.upToMillis(most), arrival);
        }
    }

    private <K, T> void receive(Map<K, Version<T>> records, K id, Version<T> version) {
        Version<T> stored = records.get(id);
        if (stored == null || stored.order() < version.order()) {
            records.put(id, version);
        } else {
            world.reached(RarePath.RECORD_OVERTAKEN);
        }
    }
}
