package io.counters.etcd;

import io.counters.StoreRejectedException;
import io.counters.spi.Cell;
import io.counters.spi.NewCell;
import io.counters.support.Plan;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.kv.GetResponse;
import java.util.List;
import java.util.Optional;

/** Stores a cell unless there is one, and reads whichever is there in the same transaction. */
record CellCreation(Keys keys, RememberedViews views, NewCell cell) {
    Plan<Exchange, Cell> start() {
        String key = cell.key();
        ByteSequence head = keys.part(key, Keys.HEAD);
        ByteSequence value = keys.part(key, Keys.VALUE);
        GuardedWrite write = new GuardedWrite(
                List.of(Ops.createdAt(head, 0), Ops.createdAt(value, 0)),
                List.of(
                        Ops.put(head, Values.headText(cell.withNewEpoch())),
                        Ops.put(value, Long.toString(cell.value())),
                        // Left behind if someone deleted the last incarnation by hand, a key at a time.
                        keys.stripes(key).delete(),
                        keys.cell(key).get()),
                List.of(keys.cell(key)));
        return Exchange.write(write, reply -> {
            List<GetResponse> found;
            try {
                found = reply.get().reads();
            } catch (StoreRejectedException e) {
                return existingDespite(e);
            }
            StoredCell stored = parse(found).orElseThrow();
            views.remember(stored);
            return Plan.done(stored.cell());
        });
    }

    private Plan<Exchange, Cell> existingDespite(StoreRejectedException rejection) {
        if (!Failures.isFull(rejection)) {
            throw rejection;
        }
        return Exchange.read(
                List.of(keys.cell(cell.key())),
                found -> Plan.done(
                        parse(found.get()).orElseThrow(() -> rejection).cell()));
    }

    private Optional<StoredCell> parse(List<GetResponse> found) {
        return StoredCell.parse(cell.key(), found.get(0).getKvs());
    }
}
