package io.counters.etcd;

import io.counters.spi.Cell;
import io.counters.spi.Deadline;
import io.counters.spi.Reclaimed;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.kv.GetResponse;
import io.etcd.jetcd.kv.TxnResponse;
import io.etcd.jetcd.op.Op;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Removes cells, expired marks and what has outlived its cell. */
record Cleanup(Connection connection, Keys keys, Cells cells) {
    boolean remove(String key, long epoch, Deadline deadline) {
        cells.read(key, deadline)
                .filter(stored -> stored.base().epoch() == epoch)
                .ifPresent(stored -> connection.write(
                        List.of(Ops.createdAt(keys.part(key, Keys.HEAD), stored.headCreated())),
                        List.of(keys.cell(key).delete()),
                        List.of(),
                        deadline));
        // A page at a time: deleting a million marks at once would stall every other user of the cluster.
        Range records = keys.records(key, epoch);
        Optional<String> cursor = Optional.empty();
        while (true) {
            long start = System.nanoTime();
            GetResponse page = cells.page(records, cursor, deadline);
            if (page.getKvs().isEmpty()) {
                return true;
            }
            Range rest = cursor.map(records::from).orElse(records);
            cursor = Cells.last(page).map(Keys::after);
            connection.write(
                    List.of(), List.of(cursor.map(rest::upTo).orElse(rest).delete()), List.of(), deadline);
            if (cursor.isEmpty()) {
                return true;
            }
            if (isShort(deadline, start)) {
                return false;
            }
        }
    }

    Reclaimed reclaim(String prefix, Instant now, Optional<String> cursor, Deadline deadline) {
        GetResponse page = cells.page(keys.allRecords(prefix), cursor, deadline);
        // Read after the page: an incarnation that is missing by then has gone for ever.
        Map<String, Cell> owners =
                cells.read(page.getKvs().stream().map(keys::cellOf).collect(Collectors.toSet()), deadline);
        List<KeyValue> dead = page.getKvs().stream()
                .filter(entry -> isDead(entry, owners, now))
                .toList();
        long removed = 0;
        for (List<KeyValue> batch : Connection.batches(dead)) {
            long start = System.nanoTime();
            List<Op> deletes = batch.stream().map(Ops::deleteIfUnchanged).toList();
            removed += connection.write(List.of(), deletes, List.of(), deadline).getTxnResponses().stream()
                    .filter(TxnResponse::isSucceeded)
                    .count();
            if (isShort(deadline, start)) {
                return new Reclaimed(removed, Optional.of(Keys.after(batch.get(batch.size() - 1))));
            }
        }
        return new Reclaimed(removed, Cells.last(page).map(Keys::after));
    }

    private boolean isDead(KeyValue entry, Map<String, Cell> owners, Instant now) {
        Keys.Owner owner = keys.ownerOf(entry);
        Cell cell = owners.get(owner.key());
        return cell == null
                || cell.epoch() != owner.epoch()
                || (owner.path().startsWith(Keys.MARK) && Values.mark(entry).isExpired(now));
    }

    /** Returns whether another step like the one begun at {@code start} might not fit. */
    private static boolean isShort(Deadline deadline, long start) {
        return deadline.remainingMillis()
                <= 3 * Duration.ofNanos(System.nanoTime() - start).toMillis() + 1;
    }
}
