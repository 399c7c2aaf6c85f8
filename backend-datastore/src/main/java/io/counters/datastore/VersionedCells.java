package io.counters.datastore;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.datastore.v1.Entity;
import com.google.datastore.v1.EntityResult;
import com.google.datastore.v1.Key;
import com.google.datastore.v1.Mutation;
import io.counters.spi.Cell;
import io.counters.spi.CellRecord;
import io.counters.spi.Change;
import io.counters.spi.Deadline;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Receipts;
import io.counters.spi.Snapshot;
import io.counters.support.RememberedRecords;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads cells, and changes them by compare-and-swap on the entity's version, which no later incarnation repeats. */
final class VersionedCells {
    private static final long CACHE_BYTES = 16 << 20;
    private static final int MOST_CONTESTED = 1_000;

    private record Versioned(CellRecord record, long version) {}

    private record Found(Versioned cell, Map<String, Mark> marks) {}

    private final Keys keys;
    private final Entities entities;
    private final Map<String, Versioned> remembered = RememberedRecords.newMap(CACHE_BYTES, Versioned::record);
    private final Cache<String, Refusals> contested = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MOST_CONTESTED)
            .build();

    VersionedCells(Keys keys, Entities entities) {
        this.keys = keys;
        this.entities = entities;
    }

    Cell create(NewCell cell, Deadline deadline) {
        Refusals refusals = Refusals.NONE;
        while (true) {
            Optional<Found> found = find(cell.key(), 0, Set.of(), deadline);
            if (found.isPresent()) {
                return remember(found.get().cell());
            }
            Entity entity = Layout.entity(keys.cell(cell.key()), new CellRecord(cell.withNewEpoch(), Receipts.NONE));
            Commit commit = entities.commit(
                    List.of(Mutation.newBuilder().setInsert(entity).build()), deadline);
            if (commit instanceof Commit.Stored stored) {
                return remember(new Versioned(Layout.record(entity), stored.version()));
            }
            refusals = refusals.after(found);
            refusals.requireRace((Commit.Refused) commit);
        }
    }

    Outcome apply(Change change, Deadline deadline) {
        // Taken out, so that after a failure or a lost race the next attempt begins with a read.
        Versioned last = remembered.remove(change.key());
        if (last != null
                && writesEveryMarkItChecks(change)
                && last.record().step(change, Map.of()) instanceof CellRecord.Write write
                && swap(new Found(last, Map.of()), write, deadline) instanceof Commit.Stored) {
            return write.outcome();
        }
        // Before the read, or the losers of one race would count each other's refusals.
        Refusals earlier = Objects.requireNonNullElse(contested.getIfPresent(change.key()), Refusals.NONE);
        Optional<Found> found =
                find(change.key(), change.epoch(), change.condition().absentMarks(), deadline);
        if (found.isEmpty()) {
            return new Outcome.Gone();
        }
        CellRecord.Step step =
                found.get().cell().record().step(change, found.get().marks());
        if (!(step instanceof CellRecord.Write write)) {
            remember(found.get().cell());
        } else if (swap(found.get(), write, deadline) instanceof Commit.Refused refused) {
            Refusals refusals = earlier.after(found.get().cell().version());
            contested.put(change.key(), refusals);
            refusals.requireRace(refused);
            return new Outcome.Conflict();
        }
        return step.outcome();
    }

    Map<String, Cell> read(Set<String> wanted, Deadline deadline) {
        return entities.lookup(wanted.stream().map(keys::cell).toList(), deadline).stream()
                .map(result -> Layout.record(result.getEntity()).cell())
                .collect(Collectors.toMap(Cell::key, cell -> cell));
    }

    Optional<Snapshot> snapshot(String key, Set<String> marks, Deadline deadline) {
        // A mark's key holds the epoch, so a wrong guess costs a second lookup.
        Versioned last = remembered.get(key);
        long epoch = last == null ? 0 : last.record().cell().epoch();
        Set<String> asked = last == null ? Set.of() : marks;
        while (true) {
            Optional<Found> found = find(key, epoch, asked, deadline);
            if (found.isEmpty()) {
                return Optional.empty();
            }
            Cell cell = found.get().cell().record().cell();
            if (marks.isEmpty() || (!asked.isEmpty() && cell.epoch() == epoch)) {
                return Optional.of(new Snapshot(cell, found.get().marks()));
            }
            epoch = cell.epoch();
            asked = marks;
        }
    }

    /** Returns once no cell of this epoch is under the key, and says whether this call deleted it. */
    boolean remove(String key, long epoch, Deadline deadline) {
        remembered.remove(key);
        Refusals refusals = Refusals.NONE;
        while (true) {
            Optional<Versioned> doomed = find(key, epoch, Set.of(), deadline)
                    .map(Found::cell)
                    .filter(stored -> stored.record().cell().epoch() == epoch);
            if (doomed.isEmpty()) {
                return false;
            }
            Mutation delete = Entities.atVersion(
                    doomed.get().version(), Mutation.newBuilder().setDelete(keys.cell(key)));
            if (!(entities.commit(List.of(delete), deadline) instanceof Commit.Refused refused)) {
                return true;
            }
            refusals = refusals.after(doomed.get().version());
            refusals.requireRace(refused);
        }
    }

    // Inserting a mark fails the commit if it exists, which checks it without a read.
    private static boolean writesEveryMarkItChecks(Change change) {
        return change.effect().marks().stream()
                .map(Mark::name)
                .collect(Collectors.toSet())
                .containsAll(change.condition().absentMarks());
    }

    private Cell remember(Versioned stored) {
        Cell cell = stored.record().cell();
        remembered.put(cell.key(), stored);
        return cell;
    }

    private Commit swap(Found from, CellRecord.Write write, Deadline deadline) {
        Cell cell = write.next().cell();
        List<Mutation> mutations = new ArrayList<>();
        mutations.add(Entities.atVersion(
                from.cell().version(),
                Mutation.newBuilder().setUpdate(Layout.entity(keys.cell(cell.key()), write.next()))));
        for (Mark mark : write.marks()) {
            Entity entity = Layout.entity(keys.mark(cell.key(), cell.epoch(), mark.name()), mark);
            Mutation.Builder put = Mutation.newBuilder();
            mutations.add(
                    (from.marks().containsKey(mark.name()) ? put.setUpsert(entity) : put.setInsert(entity)).build());
        }
        Commit commit = entities.commit(mutations, deadline);
        if (commit instanceof Commit.Stored stored) {
            remember(new Versioned(write.next(), stored.version()));
        }
        return commit;
    }

    private Optional<Found> find(String key, long epoch, Set<String> markNames, Deadline deadline) {
        List<Key> wanted = new ArrayList<>(List.of(keys.cell(key)));
        markNames.forEach(name -> wanted.add(keys.mark(key, epoch, name)));
        Optional<Versioned> cell = Optional.empty();
        Map<String, Mark> marks = new HashMap<>();
        for (EntityResult result : entities.lookup(wanted, deadline)) {
            if (result.getEntity().getKey().getPathCount() == 1) {
                cell = Optional.of(new Versioned(Layout.record(result.getEntity()), result.getVersion()));
            } else {
                Mark mark = Layout.mark(result.getEntity());
                marks.put(mark.name(), mark);
            }
        }
        return cell.map(stored -> new Found(stored, marks));
    }
}
