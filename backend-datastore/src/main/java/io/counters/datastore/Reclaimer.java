package io.counters.datastore;

import com.google.datastore.v1.Entity;
import com.google.datastore.v1.EntityResult;
import com.google.datastore.v1.Mutation;
import io.counters.spi.Deadline;
import io.counters.spi.Page;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.ScanListener;
import io.counters.support.Damage;
import io.counters.support.ReclaimRules;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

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
            ScanListener listener,
            Deadline deadline) {
        // A lost race reads the page again.
        Set<String> reported = new HashSet<>();
        ScanListener once = damaged -> {
            if (reported.add(String.valueOf(damaged.cause().getMessage()))) {
                listener.damaged(damaged);
            }
        };
        return delete(
                keys.allMarks(prefix),
                cursor,
                marks -> {
                    long owners = marks.stream().map(Keys::cellKey).distinct().count();
                    listener.read(marks.size() + (int) owners);
                    return dead(marks, scope, now, once, deadline);
                },
                deadline);
    }

    private List<EntityResult> dead(
            List<EntityResult> marks, ReclaimScope scope, Instant now, ScanListener listener, Deadline deadline) {
        List<String> owners = marks.stream().map(Keys::cellKey).distinct().toList();
        Map<String, Entity> cells = entities
                .lookup(owners.stream().map(keys::cell).toList(), deadline)
                .stream()
                .collect(Collectors.toMap(Keys::cellKey, EntityResult::getEntity));
        var rules = new ReclaimRules(
                owners,
                key -> Optional.ofNullable(cells.get(key))
                        .map(cell -> Layout.record(cell).cell()),
                scope,
                listener);
        List<EntityResult> covered =
                marks.stream().filter(mark -> rules.covers(Keys.cellKey(mark))).toList();
        return readable(covered, listener).stream()
                .filter(mark -> rules.isDead(
                        Keys.cellKey(mark),
                        Keys.markEpoch(mark.getEntity().getKey()),
                        Layout.mark(mark.getEntity()),
                        now))
                .toList();
    }

    private static List<EntityResult> readable(List<EntityResult> marks, ScanListener listener) {
        return marks.stream()
                .filter(mark -> Damage.passOver(() -> Keys.cellKey(mark), listener, () -> Layout.mark(mark.getEntity()))
                        .isPresent())
                .toList();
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
