package io.counters.datastore;

import com.google.datastore.v1.Entity;
import com.google.datastore.v1.Key;
import com.google.datastore.v1.Value;
import com.google.datastore.v1.Value.ValueTypeCase;
import com.google.protobuf.Timestamp;
import io.counters.StoreRejectedException;
import io.counters.spi.Cell;
import io.counters.spi.CellRecord;
import io.counters.spi.Mark;
import io.counters.spi.StoredFormat;
import io.counters.support.Damage;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/** The properties of cells and marks. None is indexed: an index on a rising value would cap the rate of writes. */
final class Layout {
    // The service counts sizes its own way, and allows 1,048,572.
    private static final int MOST_BYTES = 1_000_000;

    private Layout() {}

    static Entity entity(Key key, CellRecord record) {
        Cell cell = record.cell();
        Entity entity = start(key, cell.expiresAt())
                .putProperties("value", integer(cell.value()))
                .putProperties("epoch", integer(cell.epoch()))
                .putProperties("attributes", text(StoredFormat.fieldsText(cell.attributes())))
                .putProperties("createdAt", time(cell.createdAt()))
                .putProperties("updatedAt", time(cell.updatedAt()))
                .putProperties("receipts", text(StoredFormat.receiptsText(record.receipts())))
                .build();
        if (entity.getSerializedSize() > MOST_BYTES) {
            throw new StoreRejectedException("the record would pass Datastore's limit of 1 MB for an entity");
        }
        return entity;
    }

    static Entity entity(Key key, Mark mark) {
        Entity.Builder entity = start(key, mark.expiresAt()).putProperties("delta", integer(mark.delta()));
        mark.result().ifPresent(result -> entity.putProperties("result", integer(result)));
        return entity.build();
    }

    static CellRecord record(Entity entity) {
        return Damage.named(() -> Keys.place(entity.getKey()), () -> parseRecord(entity));
    }

    static Mark mark(Entity entity) {
        return Damage.named(() -> Keys.place(entity.getKey()), () -> parseMark(entity));
    }

    private static CellRecord parseRecord(Entity entity) {
        StoredFormat.check(integer(entity, "format"));
        return new CellRecord(
                new Cell(
                        Keys.cellKey(entity.getKey()),
                        integer(entity, "epoch"),
                        integer(entity, "value"),
                        StoredFormat.parseFields(text(entity, "attributes")),
                        time(entity, "createdAt"),
                        time(entity, "updatedAt"),
                        expiry(entity)),
                StoredFormat.parseReceipts(text(entity, "receipts")));
    }

    private static Mark parseMark(Entity entity) {
        StoredFormat.check(integer(entity, "format"));
        // Rejects a name that does not start with an epoch.
        Keys.markEpoch(entity.getKey());
        return new Mark(
                Keys.markName(entity.getKey()),
                integer(entity, "delta"),
                entity.containsProperties("result") ? OptionalLong.of(integer(entity, "result")) : OptionalLong.empty(),
                expiry(entity));
    }

    private static Entity.Builder start(Key key, Optional<Instant> expiresAt) {
        Entity.Builder entity = Entity.newBuilder().setKey(key).putProperties("format", integer(StoredFormat.VERSION));
        expiresAt.ifPresent(at -> entity.putProperties("expiresAt", time(at)));
        return entity;
    }

    private static Optional<Instant> expiry(Entity entity) {
        return entity.containsProperties("expiresAt") ? Optional.of(time(entity, "expiresAt")) : Optional.empty();
    }

    private static Value integer(long value) {
        return unindexed().setIntegerValue(value).build();
    }

    private static long integer(Entity entity, String name) {
        return property(entity, name, ValueTypeCase.INTEGER_VALUE).getIntegerValue();
    }

    private static Value text(String value) {
        return unindexed().setStringValue(value).build();
    }

    private static String text(Entity entity, String name) {
        return property(entity, name, ValueTypeCase.STRING_VALUE).getStringValue();
    }

    private static Value time(Instant at) {
        return unindexed()
                .setTimestampValue(
                        Timestamp.newBuilder().setSeconds(at.getEpochSecond()).setNanos(at.getNano()))
                .build();
    }

    private static Instant time(Entity entity, String name) {
        Timestamp at = property(entity, name, ValueTypeCase.TIMESTAMP_VALUE).getTimestampValue();
        return Instant.ofEpochSecond(at.getSeconds(), at.getNanos());
    }

    private static Value.Builder unindexed() {
        return Value.newBuilder().setExcludeFromIndexes(true);
    }

    private static Value property(Entity entity, String name, ValueTypeCase type) {
        Value value = entity.getPropertiesOrDefault(name, Value.getDefaultInstance());
        if (value.getValueTypeCase() != type) {
            throw Damage.rejection("it has no "
                    + type.name().replace("_VALUE", "").toLowerCase(Locale.ROOT) + " property '" + name
                    + "'");
        }
        return value;
    }
}
