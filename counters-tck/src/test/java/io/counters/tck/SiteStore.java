package io.counters.tck;

import io.counters.Subscription;
import io.counters.spi.Cell;
import io.counters.spi.CellRecord;
import io.counters.spi.Change;
import io.counters.spi.Deadline;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Page;
import io.counters.spi.Receipts;
import io.counters.spi.Reclaimed;
import io.counters.spi.Snapshot;
import io.counters.spi.Store;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * One site of an asynchronously replicated store, with watches. A cell and each of its marks are separate records,
 * shipped one by one, and the newest write of a record wins.
 */
final class SiteStore implements Store {
    private static final AtomicLong VERSIONS = new AtomicLong();

    /** The identity of a cell's record, which has no epoch or mark, or of one of its marks. */
    record Id(String key, long epoch, String mark) {
        static Id ofCell(String key) {
            return new Id(key, -1, "");
        }
    }

    /** A record as written: a {@link CellRecord}, a {@link Mark}, or nothing if it was removed. */
    record Update(Id id, long version, Optional<Object> content) {}

    private record Watch(String key, Runnable onChange) {}

    private final String name;
    private final Consumer<Update> outbox;
    private final Map<Id, Update> records = new HashMap<>();
    private final List<Watch> watches = new CopyOnWriteArrayList<>();

    SiteStore(String name, Consumer<Update> outbox) {
        this.name = name;
        this.outbox = outbox;
    }

    synchronized void receive(Update update) {
        records.merge(update.id(), update, (old, next) -> next.version() > old.version() ? next : old);
        if (update.id().equals(Id.ofCell(update.id().key()))) {
            watches.stream()
                    .filter(watch -> watch.key().equals(update.id().key()))
                    .forEach(watch -> watch.onChange().run());
        }
    }

    private void write(Id id, Object content) {
        Update update = new Update(id, VERSIONS.incrementAndGet(), Optional.ofNullable(content));
        outbox.accept(update);
        receive(update);
    }

    private <T> Optional<T> find(Id id, Class<T> type) {
        return Optional.ofNullable(records.get(id))
                .flatMap(Update::content)
                .filter(type::isInstance)
                .map(type::cast);
    }

    private Optional<CellRecord> record(String key) {
        return find(Id.ofCell(key), CellRecord.class);
    }

    private List<Id> ids(Predicate<Id> wanted) {
        return records.values().stream()
                .filter(update -> update.content().isPresent())
                .map(Update::id)
                .filter(wanted)
                .toList();
    }

    private Map<String, Mark> marksAmong(Cell cell, Set<String> names) {
        return names.stream()
                .flatMap(mark -> find(new Id(cell.key(), cell.epoch(), mark), Mark.class).stream())
                .collect(Collectors.toMap(Mark::name, mark -> mark));
    }

    @Override
    public String scheme() {
        return "replicated";
    }

    @Override
    public String location() {
        return "replicated:" + name;
    }

    @Override
    public synchronized Cell create(NewCell cell, Deadline deadline) {
        if (record(cell.key()).isEmpty()) {
            write(Id.ofCell(cell.key()), new CellRecord(cell.withNewEpoch(), Receipts.NONE));
        }
        return record(cell.key()).orElseThrow().cell();
    }

    @Override
    public synchronized Outcome apply(Change change, Deadline deadline) {
        CellRecord found = record(change.key()).orElse(null);
        if (found == null) {
            return new Outcome.Gone();
        }
        CellRecord.Step step =
                found.step(change, marksAmong(found.cell(), change.condition().absentMarks()));
        if (step instanceof CellRecord.Write write) {
            write.marks().forEach(mark -> write(new Id(change.key(), change.epoch(), mark.name()), mark));
            write(Id.ofCell(change.key()), write.next());
        }
        return step.outcome();
    }

    @Override
    public synchronized Map<String, Cell> read(Set<String> keys, Deadline deadline) {
        return keys.stream()
                .flatMap(key -> record(key).stream())
                .map(CellRecord::cell)
                .collect(Collectors.toMap(Cell::key, cell -> cell));
    }

    @Override
    public synchronized Optional<Snapshot> snapshot(String key, Set<String> marks, Deadline deadline) {
        return record(key).map(found -> new Snapshot(found.cell(), marksAmong(found.cell(), marks)));
    }

    @Override
    public synchronized Page<Cell> cells(String prefix, Optional<String> cursor, Deadline deadline) {
        return new Page<>(
                ids(id -> id.key().startsWith(prefix)).stream()
                        .flatMap(id -> find(id, CellRecord.class).stream())
                        .map(CellRecord::cell)
                        .toList(),
                Optional.empty());
    }

    @Override
    public synchronized Page<Mark> marks(String key, long epoch, Optional<String> cursor, Deadline deadline) {
        return new Page<>(
                ids(id -> id.key().equals(key) && id.epoch() == epoch).stream()
                        .flatMap(id -> find(id, Mark.class).stream())
                        .toList(),
                Optional.empty());
    }

    @Override
    public synchronized boolean remove(String key, long epoch, Deadline deadline) {
        record(key).filter(found -> found.cell().epoch() == epoch).ifPresent(found -> write(Id.ofCell(key), null));
        ids(id -> id.key().equals(key) && id.epoch() == epoch).forEach(id -> write(id, null));
        return true;
    }

    @Override
    public synchronized Reclaimed reclaim(String prefix, Instant now, Optional<String> cursor, Deadline deadline) {
        List<Id> expired = ids(id -> id.key().startsWith(prefix)
                && find(id, Mark.class).filter(mark -> mark.isExpired(now)).isPresent());
        expired.forEach(id -> write(id, null));
        return new Reclaimed(expired.size(), Optional.empty());
    }

    @Override
    public Optional<Subscription> watch(String key, Runnable onChange) {
        Watch watch = new Watch(key, onChange);
        watches.add(watch);
        onChange.run();
        return Optional.of(() -> watches.remove(watch));
    }

    @Override
    public void close() {}
}
