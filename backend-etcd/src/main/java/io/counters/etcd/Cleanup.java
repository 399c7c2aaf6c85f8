package io.counters.etcd;

import io.counters.spi.Deadline;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.ScanListener;
import io.counters.support.Batches;
import io.counters.support.Damage;
import io.counters.support.Leftovers;
import io.counters.support.ReclaimRules;
import io.counters.support.ReclaimRules.Verdict;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.kv.TxnResponse;
import io.etcd.jetcd.op.Op;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Removes cells, expired marks and what has outlived its cell. */
record Cleanup(EtcdConnection connection, Keys keys, StoredCellReader cells, RemovalBudget budget) {
    boolean remove(String key, long epoch, Deadline deadline) {
        boolean wrote = removeCell(key, epoch, deadline);
        return Leftovers.remove(wrote, cursor -> removePage(keys.records(key, epoch), cursor, deadline), deadline);
    }

    private Reclaimed removePage(Range records, Optional<String> cursor, Deadline deadline) {
        RangePage page = RangePage.read(connection, records, cursor, deadline);
        if (!page.entries().isEmpty()) {
            if (!budget.allowsDeleting(page.entries(), deadline)) {
                // Another call could do no more. The cell is gone, and a later sweep takes the rest.
                return new Reclaimed(0, Optional.empty());
            }
            connection.write(List.of(), List.of(page.covered().delete()), List.of(), deadline);
        }
        return new Reclaimed(page.entries().size(), page.next());
    }

    private boolean removeCell(String key, long epoch, Deadline deadline) {
        Optional<StoredCell> stored =
                cells.read(key, deadline).filter(found -> found.base().epoch() == epoch);
        if (stored.isEmpty()) {
            return false;
        }
        budget.spendOnCell(key, deadline);
        connection.write(
                List.of(Ops.createdAt(keys.part(key, Keys.HEAD), stored.get().headCreated())),
                List.of(keys.cell(key).delete()),
                List.of(),
                deadline);
        return true;
    }

    Reclaimed reclaim(
            String prefix,
            ReclaimScope scope,
            Instant now,
            Optional<String> cursor,
            ScanListener listener,
            Deadline deadline) {
        RangePage page = RangePage.read(connection, keys.allRecords(prefix), cursor, deadline);
        return Leftovers.reclaim(
                Batches.split(dead(page.entries(), scope, now, listener, deadline), EtcdConnection.BATCH),
                batch -> deleteUnchanged(batch, deadline),
                batch -> page.resumeAt(batch.get(0).getKey()),
                page.next(),
                deadline);
    }

    private Reclaimed deleteUnchanged(List<KeyValue> entries, Deadline deadline) {
        if (!budget.allowsDeleting(entries, deadline)) {
            throw RemovalBudget.refusal();
        }
        List<Op> deletes = entries.stream().map(Ops::deleteIfUnchanged).toList();
        long removed = connection.write(List.of(), deletes, List.of(), deadline).getTxnResponses().stream()
                .filter(TxnResponse::isSucceeded)
                .count();
        return new Reclaimed(removed, Optional.empty());
    }

    private List<KeyValue> dead(
            List<KeyValue> entries, ReclaimScope scope, Instant now, ScanListener listener, Deadline deadline) {
        Map<KeyValue, Keys.Owner> owners = new LinkedHashMap<>();
        for (KeyValue entry : entries) {
            Damage.passOver(() -> Keys.shown(entry), listener, () -> keys.ownerOf(entry))
                    .ifPresent(owner -> owners.put(entry, owner));
        }
        Set<String> ownerKeys = owners.values().stream().map(Keys.Owner::key).collect(Collectors.toSet());
        listener.read(entries.size() + ownerKeys.size());
        ReclaimRules rules = new ReclaimRules(ownerKeys, cells.readUndecoded(ownerKeys, deadline), scope, listener);
        List<KeyValue> dead = new ArrayList<>();
        owners.forEach((entry, owner) -> {
            Verdict verdict = rules.verdict(owner.key(), owner.epoch());
            if (verdict == Verdict.REMOVE
                    || (verdict == Verdict.REMOVE_IF_EXPIRED && isExpiredMark(entry, owner, now, listener))) {
                dead.add(entry);
            }
        });
        return dead;
    }

    private static boolean isExpiredMark(KeyValue entry, Keys.Owner owner, Instant now, ScanListener listener) {
        return owner.path().startsWith(Keys.MARK)
                && Damage.passOver(owner::key, listener, () -> Values.mark(entry))
                        .filter(mark -> mark.isExpired(now))
                        .isPresent();
    }
}
