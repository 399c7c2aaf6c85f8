package io.counters.etcd;

import io.counters.spi.Cell;
import io.counters.spi.DamagedRecord;
import io.counters.spi.Deadline;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.ScanListener;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.kv.TxnResponse;
import io.etcd.jetcd.op.Op;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Removes cells, expired marks and what has outlived its cell. */
record Cleanup(EtcdConnection connection, Keys keys, StoredCellReader cells, RemovalBudget budget) {
    boolean remove(String key, long epoch, Deadline deadline) {
        removeCell(key, epoch, deadline);
        // A page at a time: deleting a million marks at once would stall every other user of the cluster.
        Optional<String> cursor = Optional.empty();
        while (true) {
            long start = System.nanoTime();
            RangePage page = RangePage.read(connection, keys.records(key, epoch), cursor, deadline);
            if (!page.entries().isEmpty()) {
                if (!budget.allowsDeleting(page.entries(), deadline)) {
                    // Another call could do no more. The cell is gone, and a later sweep takes the rest.
                    return true;
                }
                connection.write(List.of(), List.of(page.covered().delete()), List.of(), deadline);
            }
            cursor = page.next();
            if (cursor.isEmpty()) {
                return true;
            }
            if (isShort(deadline, start)) {
                return false;
            }
        }
    }

    private void removeCell(String key, long epoch, Deadline deadline) {
        Optional<StoredCell> stored =
                cells.read(key, deadline).filter(found -> found.base().epoch() == epoch);
        if (stored.isEmpty()) {
            return;
        }
        budget.spendOnCell(key, deadline);
        connection.write(
                List.of(Ops.createdAt(keys.part(key, Keys.HEAD), stored.get().headCreated())),
                List.of(keys.cell(key).delete()),
                List.of(),
                deadline);
    }

    Reclaimed reclaim(
            String prefix,
            ReclaimScope scope,
            Instant now,
            Optional<String> cursor,
            Consumer<DamagedRecord> onDamaged,
            Deadline deadline) {
        RangePage page = RangePage.read(connection, keys.allRecords(prefix), cursor, deadline);
        long removed = 0;
        for (List<KeyValue> batch : EtcdConnection.batches(dead(page.entries(), scope, now, onDamaged, deadline))) {
            long start = System.nanoTime();
            if (!budget.allowsDeleting(batch, deadline)) {
                if (removed == 0) {
                    throw RemovalBudget.refusal();
                }
                return new Reclaimed(removed, page.resumeAt(batch.get(0).getKey()));
            }
            List<Op> deletes = batch.stream().map(Ops::deleteIfUnchanged).toList();
            removed += connection.write(List.of(), deletes, List.of(), deadline).getTxnResponses().stream()
                    .filter(TxnResponse::isSucceeded)
                    .count();
            if (isShort(deadline, start)) {
                return new Reclaimed(removed, page.resumeAt(Keys.after(batch.get(batch.size() - 1))));
            }
        }
        return new Reclaimed(removed, page.next());
    }

    private List<KeyValue> dead(
            List<KeyValue> entries,
            ReclaimScope scope,
            Instant now,
            Consumer<DamagedRecord> onDamaged,
            Deadline deadline) {
        Map<KeyValue, Keys.Owner> owners = new LinkedHashMap<>();
        for (KeyValue entry : entries) {
            Damage.passOver(() -> Keys.shown(entry), onDamaged, () -> Optional.of(keys.ownerOf(entry)))
                    .ifPresent(owner -> owners.put(entry, owner));
        }
        Set<String> covered =
                owners.values().stream().map(Keys.Owner::key).collect(Collectors.toCollection(HashSet::new));
        ScanListener.tell(onDamaged, entries.size() + covered.size());
        // Read after the page: an incarnation that is missing by then has gone for ever.
        Map<String, Cell> living = cells.read(
                Set.copyOf(covered),
                damaged -> {
                    covered.remove(damaged.key());
                    onDamaged.accept(damaged);
                },
                deadline);
        covered.removeIf(key -> !scope.covers(key, Optional.ofNullable(living.get(key))));
        List<KeyValue> dead = new ArrayList<>();
        owners.forEach((entry, owner) -> {
            Cell cell = living.get(owner.key());
            boolean leftover = cell == null || cell.epoch() != owner.epoch();
            if (covered.contains(owner.key())
                    && (leftover
                            ? scope.coversLeftovers(owner.key(), owner.epoch())
                            : isExpiredMark(entry, owner, now, onDamaged))) {
                dead.add(entry);
            }
        });
        return dead;
    }

    private static boolean isExpiredMark(
            KeyValue entry, Keys.Owner owner, Instant now, Consumer<DamagedRecord> onDamaged) {
        return owner.path().startsWith(Keys.MARK)
                && Damage.passOver(owner::key, onDamaged, () -> Optional.of(Values.mark(entry)))
                        .filter(mark -> mark.isExpired(now))
                        .isPresent();
    }

    /** Returns whether another step like the one begun at {@code start} might not fit. */
    private static boolean isShort(Deadline deadline, long start) {
        return deadline.remainingMillis()
                <= 3 * Duration.ofNanos(System.nanoTime() - start).toMillis() + 1;
    }
}
