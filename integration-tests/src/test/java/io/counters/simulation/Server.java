package io.counters.simulation;

import io.counters.Subscription;
import io.counters.simulation.Records.MarkId;
import io.counters.spi.Cell;
import io.counters.spi.CellRecord;
import io.counters.spi.Change;
import io.counters.spi.Condition;
import io.counters.spi.DamagedRecord;
import io.counters.spi.Deadline;
import io.counters.spi.Effect;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Page;
import io.counters.spi.Receipts;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.ScanListener;
import io.counters.spi.Snapshot;
import io.counters.spi.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** One site's store, at the far end of the network. It answers at once, and logs what it writes. */
final class Server implements Store {
    private record Watch(String key, Runnable onChange) {}

    /** A mark that a scan has removed. */
    record ReclaimedMark(long nanos, MarkId id, Mark mark) {}

    final Records records;
    final List<ReclaimedMark> marksReclaimed = new ArrayList<>();
    private final World world;
    private final String site;
    private final boolean canWatch;
    private final boolean comparesAndSwaps;
    private final int batchSize;
    private final StorePaths paths;
    private final List<Watch> watches = new ArrayList<>();
    private final Set<ChangeId> arrived = new HashSet<>();

    Server(World world, String site) {
        this.world = world;
        this.site = site;
        records = new Records(world, this::signal);
        paths = new StorePaths(world, records);
        canWatch = world.dice.oneIn(2);
        comparesAndSwaps = world.dice.oneIn(2);
        batchSize = world.dice.among(List.of(1, 2, 5, 64));
    }

    /** The epoch is not random, since some keys hold one, and the order of keys must replay. */
    @Override
    public Cell create(NewCell blank, Deadline deadline) {
        String key = blank.key();
        boolean absent = records.cell(key).isEmpty();
        paths.creating(blank, absent);
        if (absent) {
            Instant time = blank.createdAt();
            var cell = new Cell(key, world.tick(), blank.value(), blank.attributes(), time, time, blank.expiresAt());
            log(ChangeId.NONE, Optional.empty(), Optional.of(cell));
            records.write(key, Optional.of(new CellRecord(cell, Receipts.NONE)));
        }
        return records.cell(key).orElseThrow();
    }

    @Override
    public Outcome apply(Change sent, Deadline deadline) {
        boolean arrivedBefore = !arrived.add(ChangeId.of(sent));
        Optional<CellRecord> stored = records.record(sent.key());
        if (stored.isEmpty()) {
            return new Outcome.Gone();
        }
        Cell cell = stored.get().cell();
        Change change = world.defect.distort(sent, cell, world.tick(), arrivedBefore);
        CellRecord.Step step =
                stored.get().step(change, marksAmong(cell, change.condition().absentMarks()));
        paths.answered(sent, cell, step.outcome());
        if (step instanceof CellRecord.Write write) {
            if (!change.fence()) {
                log(
                        ChangeId.of(sent),
                        Optional.of(cell),
                        Optional.of(write.next().cell()));
            }
            write.marks()
                    .forEach(mark ->
                            records.write(new MarkId(cell.key(), cell.epoch(), mark.name()), Optional.of(mark)));
            records.write(cell.key(), Optional.of(write.next()));
        }
        return step.outcome();
    }

    @Override
    public boolean remove(String key, long epoch, Deadline deadline) {
        records.cell(key).filter(cell -> cell.epoch() == epoch).ifPresent(cell -> {
            log(ChangeId.NONE, Optional.of(cell), Optional.empty());
            records.write(key, Optional.empty());
        });
        List<MarkId> marks = marksOf(key, epoch);
        if (!marks.isEmpty() && world.dice.strikes(Fault.REMOVAL_CUT_SHORT)) {
            return false;
        }
        marks.forEach(id -> records.write(id, Optional.empty()));
        return true;
    }

    private void log(ChangeId change, Optional<Cell> before, Optional<Cell> after) {
        world.writes.add(
                new Write(world.tick(), world.timeline.now(), site, change, before, after, world.fastestClock()));
    }

    @Override
    public Map<String, Cell> read(Set<String> keys, Deadline deadline) {
        Map<String, Cell> found = new LinkedHashMap<>();
        keys.forEach(key -> records.cell(key).ifPresent(cell -> found.put(key, cell)));
        found.values().forEach(paths::shown);
        return found;
    }

    @Override
    public Optional<Snapshot> snapshot(String key, Set<String> marks, Deadline deadline) {
        records.cell(key).ifPresent(paths::shown);
        return records.cell(key).map(cell -> new Snapshot(cell, marksAmong(cell, marks)));
    }

    private Map<String, Mark> marksAmong(Cell cell, Set<String> names) {
        Map<String, Mark> found = new LinkedHashMap<>();
        names.forEach(name ->
                records.mark(new MarkId(cell.key(), cell.epoch(), name)).ifPresent(mark -> found.put(name, mark)));
        return found;
    }

    @Override
    public Page<Cell> cells(String prefix, Optional<String> cursor, Deadline deadline) {
        List<Cell> rest = records.cells(prefix).stream()
                .filter(cell -> cell.key().compareTo(cursor.orElse("")) >= 0)
                .toList();
        List<Cell> page = rest.stream().limit(world.cellsPerPage).toList();
        page.forEach(paths::shown);
        return new Page<>(page, rest.stream().skip(page.size()).findFirst().map(Cell::key));
    }

    @Override
    public Page<Mark> marks(String key, long epoch, Optional<String> cursor, Deadline deadline) {
        return new Page<>(
                marksOf(key, epoch).stream()
                        .flatMap(id -> records.mark(id).stream())
                        .toList(),
                Optional.empty());
    }

    private List<MarkId> marksOf(String key, long epoch) {
        return records.marks(id -> id.key().equals(key) && id.epoch() == epoch);
    }

    @Override
    public Reclaimed reclaim(String prefix, Instant now, Optional<String> cursor, Deadline deadline) {
        return reclaimWithin(prefix, ReclaimScope.ALL, now, cursor, DamagedRecord::raise, deadline);
    }

    @Override
    public Reclaimed reclaimWithin(
            String prefix,
            ReclaimScope scope,
            Instant now,
            Optional<String> cursor,
            ScanListener listener,
            Deadline deadline) {
        long removed = 0;
        List<MarkId> marks = records.marks(each -> each.key().startsWith(prefix));
        listener.read(marks.size());
        for (MarkId id : marks) {
            Mark mark = records.mark(id).orElseThrow();
            Optional<Cell> cell = records.cell(id.key());
            boolean orphan = cell.filter(owner -> owner.epoch() == id.epoch()).isEmpty();
            if (orphan) {
                world.reached(RarePath.SWEEP_MEETS_MARK_WITHOUT_CELL);
            }
            if (scope.covers(id.key(), cell)
                    && (orphan ? scope.coversLeftovers(id.key(), id.epoch()) : mark.isExpired(now))) {
                marksReclaimed.add(new ReclaimedMark(world.timeline.now(), id, mark));
                records.write(id, Optional.empty());
                removed++;
            }
        }
        return new Reclaimed(removed, Optional.empty());
    }

    /** Visits this site's cells as a new writer whose clock is far ahead, which prunes every other receipt. */
    void pruneReceipts() {
        long sequence = TimeUnit.MILLISECONDS.toMicros(world.now().toEpochMilli());
        Instant later = world.now().plus(Duration.ofHours(1));
        for (Cell cell : records.cells("")) {
            var visit = new Change(
                    cell.key(), cell.epoch(), world.tick(), sequence, later, Condition.NONE, Effect.NONE, true);
            if (records.wasWrittenHere(cell)
                    && records.record(cell.key()).orElseThrow().step(visit, Map.of())
                            instanceof CellRecord.Write write) {
                records.write(cell.key(), Optional.of(write.next()));
            }
        }
    }

    @Override
    public Optional<Subscription> watch(String key, Runnable onChange) {
        if (!canWatch) {
            return Optional.empty();
        }
        var watch = new Watch(key, onChange);
        watches.add(watch);
        onChange.run();
        return Optional.of(() -> watches.remove(watch));
    }

    boolean isWatched() {
        return !watches.isEmpty();
    }

    private void signal(String key) {
        watches.stream()
                .filter(watch -> watch.key().equals(key))
                .forEach(watch -> watch.onChange().run());
    }

    @Override
    public int batchSize() {
        return batchSize;
    }

    @Override
    public boolean comparesAndSwaps() {
        return comparesAndSwaps;
    }

    @Override
    public String scheme() {
        return "simulated";
    }

    @Override
    public String location() {
        return "simulated:" + site;
    }

    @Override
    public void close() {}
}
