package io.counters.datastore;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.cloud.datastore.Entity;
import com.google.cloud.datastore.Key;
import com.google.cloud.datastore.Transaction;
import com.google.datastore.v1.Value;
import com.google.protobuf.NullValue;
import io.counters.spi.Cell;
import io.counters.spi.CellRecord;
import io.counters.spi.Receipts;
import io.counters.spi.StoreTransaction;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** Cells within the application's transaction, which by itself would not read its own writes. */
final class JoinedTransaction implements StoreTransaction {
    private record Seen(int affinity, Map<Key, Optional<CellRecord>> records) {}

    // Static, because two stores that kept their own would overwrite each other's adds in one transaction.
    private static final LoadingCache<Transaction, Seen> SEEN = Caffeine.newBuilder()
            .executor(Runnable::run)
            .weakKeys()
            .build(transaction -> new Seen(ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE), new HashMap<>()));

    private final Keys keys;
    private final Transaction transaction;
    private final Seen seen;

    JoinedTransaction(Keys keys, Transaction transaction) {
        this.keys = keys;
        this.transaction = transaction;
        this.seen = SEEN.get(transaction);
    }

    @Override
    public Optional<Cell> read(String key) {
        return record(key).map(CellRecord::cell);
    }

    @Override
    public void write(Cell cell) {
        var next = new CellRecord(
                cell, record(cell.key()).map(CellRecord::receipts).orElse(Receipts.NONE));
        Entity entity = Entity.fromPb(Layout.entity(keys.cell(cell.key()), next));
        transaction.put(entity);
        seen.records().put(entity.getKey(), Optional.of(next));
    }

    @Override
    public int affinity() {
        return seen.affinity();
    }

    private Optional<CellRecord> record(String key) {
        var blank = com.google.datastore.v1.Entity.newBuilder().setKey(keys.cell(key));
        return seen.records()
                .computeIfAbsent(
                        Entity.fromPb(blank.build()).getKey(),
                        entityKey -> Optional.ofNullable(transaction.get(entityKey))
                                .map(entity -> Layout.record(copy(entity, blank))));
    }

    // The client converts from protocol buffers in public, but not to them.
    private static com.google.datastore.v1.Entity copy(Entity from, com.google.datastore.v1.Entity.Builder to) {
        for (String name : from.getNames()) {
            Value.Builder value = Value.newBuilder();
            to.putProperties(
                    name,
                    switch (from.getValue(name).getType()) {
                        case LONG -> value.setIntegerValue(from.getLong(name)).build();
                        case STRING ->
                            value.setStringValue(from.getString(name)).build();
                        case TIMESTAMP ->
                            value.setTimestampValue(from.getTimestamp(name).toProto())
                                    .build();
                        default -> value.setNullValue(NullValue.NULL_VALUE).build();
                    });
        }
        return to.build();
    }
}
