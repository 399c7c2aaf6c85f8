package io.counters.datastore;

import com.google.datastore.v1.Entity;
import com.google.datastore.v1.EntityResult;
import com.google.datastore.v1.Key;
import com.google.datastore.v1.Mutation;
import io.counters.spi.Cell;
import io.counters.spi.DamagedRecord;
import io.counters.spi.Deadline;
import io.counters.spi.Page;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.ScanListener;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Deletes marks, a page to a commit, but none that this release cannot read. */
final class Reclaimer {
    private final Keys keys;
    private final Entities entities;

    Reclaimer(Keys keys, Entities entities) {
        this.keys = keys;
        this.entities = entities;
    }

    /** Deletes a page of the marks of an incarnation that is gone. A damaged one stays, for a sweep to name. */
    Reclaimed ofRemovedCell(String key, long epoch, Optional<String> cursor, Deadline deadline) {
        return delete(keys.marks(key, epoch), cursor, marks -> readable(marks, damaged -> {}), deadline);
    }

    /** Deletes those of a page of marks that have expired or outlived their cell. */
    Reclaimed step(
            String prefix,
            ReclaimScope scope,
            Instant now,
            Optional<String> cursor,
            Consumer<DamagedRecord> onDamaged,
            Deadline deadline) {
        // A lost race reads the page again.
        Set<String> reported = new HashSet<>();
        Consumer<DamagedRecord> once = damaged -> {
            if (reported.add(String.valueOf(damaged.cause().getMessage()))) {
                onDamaged.accept(damaged);
            }
        };
        return delete(
                keys.allMarks(prefix),
                cursor,
                marks -> {
                    long owners =
                            marks.stream().map(Reclaimer::cellKey).distinct().count();
                    ScanListener.tell(onDamaged, marks.size() + (int) owners);
                    return dead(marks, scope, now, once, deadline);
                },
                deadline);
    }

    // The cells are read after the marks, so an epoch that is missing has gone for good.
    private List<EntityResult> dead(
            List<EntityResult> marks,
            ReclaimScope scope,
            Instant now,
            Consumer<DamagedRecord> onDamaged,
            Deadline deadline) {
        Map<String, Optional<Cell>> owners = readableOwners(marks, onDamaged, deadline);
        owners.entrySet().removeIf(owner -> !scope.covers(owner.getKey(), owner.getValue()));
        List<EntityResult> covered =
                marks.stream().filter(mark -> owners.containsKey(cellKey(mark))).toList();
        return readable(covered, onDamaged).stream()
                .filter(mark ->
                        isDead(mark.getEntity(), owners.getOrDefault(cellKey(mark), Optional.empty()), scope, now))
                .toList();
    }

    private static boolean isDead(Entity mark, Optional<Cell> owner, ReclaimScope scope, Instant now) {
        long epoch = Keys.markEpoch(mark.getKey());
        return owner.filter(cell -> cell.epoch() == epoch).isPresent()
                ? Layout.mark(mark).isExpired(now)
                : scope.coversLeftovers(Keys.cellKey(mark.getKey()), epoch);
    }

    /** Returns the cell under each mark's key, empty if there is none, and leaves out the keys of damaged cells. */
    private Map<String, Optional<Cell>> readableOwners(
            List<EntityResult> marks, Consumer<DamagedRecord> onDamaged, Deadline deadline) {
        Map<String, Optional<Cell>> owners = new HashMap<>();
        marks.forEach(mark -> owners.put(cellKey(mark), Optional.empty()));
        List<Key> wanted = owners.keySet().stream().map(keys::cell).toList();
        for (EntityResult found : entities.lookup(wanted, deadline)) {
            Entity entity = found.getEntity();
            Damage.passedOver(entity.getKey(), onDamaged, () -> Layout.record(entity))
                    .ifPresentOrElse(
                            stored -> owners.put(cellKey(found), Optional.of(stored.cell())),
                            () -> owners.remove(cellKey(found)));
        }
        return owners;
    }

    private static List<EntityResult> readable(List<EntityResult> marks, Consumer<DamagedRecord> onDamaged) {
        return marks.stream()
                .filter(mark -> Damage.passedOver(
                                mark.getEntity().getKey(), onDamaged, () -> Layout.mark(mark.getEntity()))
                        .isPresent())
                .toList();
    }

    private static String cellKey(EntityResult result) {
        return Keys.cellKey(result.getEntity().getKey());
    }

    // Each deletion names its version, because an expired mark may be written anew meanwhile.
    private Reclaimed delete(
            Keys.Range range, Optional<String> cursor, UnaryOperator<List<EntityResult>> choose, Deadline deadline) {
        Refusals refusals = Refusals.NONE;
        while (true) {
            Page<EntityResult> page = entities.page(range, cursor, deadline);
            List<Mutation> deletions = choose.apply(page.items()).stream()
                    .map(mark -> Entities.atVersion(
                            mark.getVersion(),
                            Mutation.newBuilder().setDelete(mark.getEntity().getKey())))
                    .toList();
            if (deletions.isEmpty() || !(entities.commit(deletions, deadline) instanceof Commit.Refused refused)) {
                return new Reclaimed(deletions.size(), page.next());
            }
            refusals = refusals.after(deletions);
            refusals.requireRace(refused);
        }
    }
}
