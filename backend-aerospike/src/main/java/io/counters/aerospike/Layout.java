package io.counters.aerospike;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import com.aerospike.client.Operation;
import com.aerospike.client.Record;
import com.aerospike.client.cdt.MapOrder;
import com.aerospike.client.cdt.MapPolicy;
import com.aerospike.client.cdt.MapWriteFlags;
import com.aerospike.client.command.ParticleType;
import com.aerospike.client.exp.Exp;
import com.aerospike.client.exp.ExpOperation;
import com.aerospike.client.exp.ExpReadFlags;
import io.counters.spi.Cell;
import io.counters.spi.Mark;
import io.counters.spi.Receipt;
import io.counters.spi.Receipts;
import io.counters.spi.StoredFormat;
import io.counters.support.Damage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * Stored format 1. A cell is one record, its head, with its receipts and newest marks. Older marks are in up to 1,024
 * bucket records in a second set. Times are milliseconds since 1970.
 */
record Layout(String namespace, String set, String bucketSet) {
    static final String DEFAULT_SET = "counters";
    static final int BUCKETS = 1024;

    static final String FORMAT = "format";
    static final String KEY = "key";
    static final String EPOCH = "epoch";
    static final String VALUE = "value";
    static final String ATTRIBUTES = "attributes";
    static final String CREATED = "created";
    static final String UPDATED = "updated";
    static final String EXPIRES = "expires";
    static final String FLOOR = "floor";
    /** Writer to {@code [sequence, before]}. Lists compare by their first item, so the server can prune by range. */
    static final String RECEIPTS = "receipts";
    /** Name to {@code [expiry or nil, delta, result]}, for the same reason. A missing last item is an empty one. */
    static final String MARKS = "marks";
    /** In a head, rises whenever a mark there is removed or replaced. In a bucket, that of the latest copy into it. */
    static final String WATERMARK = "watermark";

    static final MapPolicy ORDERED = new MapPolicy(MapOrder.KEY_ORDERED, MapWriteFlags.DEFAULT);
    static final Exp THIS_FORMAT = Exp.eq(Exp.intBin(FORMAT), Exp.val(StoredFormat.VERSION));

    Layout {
        if (!namespace.matches("[\\w$-]{1,31}")) {
            throw new IllegalArgumentException("An Aerospike namespace is 1 to 31 ASCII letters, digits, _, - or $");
        }
        if (!set.matches("[\\w$-]{1,57}")) {
            throw new IllegalArgumentException("The Aerospike set must be 1 to 57 ASCII letters, digits, _, - or $");
        }
    }

    Layout(String namespace, String set) {
        this(namespace, set, set + "_marks");
    }

    Key head(String key) {
        return new Key(namespace, set, key);
    }

    Key bucket(String key, long epoch, int bucket) {
        return new Key(namespace, bucketSet, epoch + "/" + bucket + "/" + key);
    }

    /** Tells an operator where a record is. Aerospike keeps only the digest of a key, so that is all that a scan has. */
    static String place(Key id) {
        String key = id.userKey == null
                ? "digest " + HexFormat.of().formatHex(id.digest)
                : "key " + Damage.quoted(id.userKey.toString(), '\'');
        return key + " in the set " + id.setName;
    }

    /** Runs a decoder of the record, and adds its place to a rejection. */
    static <T> T decode(Key id, Supplier<T> decoder) {
        return Damage.named(() -> place(id), decoder);
    }

    static int bucketOf(String mark) {
        CRC32 crc = new CRC32();
        crc.update(mark.getBytes(UTF_8));
        return (int) (crc.getValue() % BUCKETS);
    }

    static String[] cellBins() {
        return new String[] {FORMAT, KEY, EPOCH, VALUE, ATTRIBUTES, CREATED, UPDATED, EXPIRES};
    }

    /** Reads a head or a bucket with its receipts and marks left empty, since they can be large. */
    static Operation[] outline() {
        Stream<Operation> whole = Stream.concat(Stream.of(cellBins()), Stream.of(FLOOR, WATERMARK))
                .map(Operation::get);
        Stream<Operation> emptied = Stream.of(RECEIPTS, MARKS).map(bin -> {
            Exp isMap = Exp.eq(Exp.binType(bin), Exp.val(ParticleType.MAP));
            Exp empty = Exp.cond(isMap, Exp.val(new TreeMap<>()), Exp.unknown());
            return ExpOperation.read(bin, Exp.build(empty), ExpReadFlags.EVAL_NO_FAIL);
        });
        return Stream.concat(whole, emptied).toArray(Operation[]::new);
    }

    static Exp hasEpoch(long epoch) {
        return Exp.and(THIS_FORMAT, Exp.eq(Exp.intBin(EPOCH), Exp.val(epoch)));
    }

    /** Returns the writes of the bins that heads and buckets share. */
    static List<Operation> identity(Cell cell, long watermark) {
        return new ArrayList<>(List.of(
                Operation.put(new Bin(FORMAT, StoredFormat.VERSION)),
                Operation.put(new Bin(KEY, cell.key())),
                Operation.put(new Bin(EPOCH, cell.epoch())),
                Operation.put(new Bin(WATERMARK, watermark))));
    }

    static List<Operation> newHead(Cell cell) {
        List<Operation> bins = identity(cell, 0);
        bins.add(Operation.put(new Bin(VALUE, cell.value())));
        bins.add(Operation.put(new Bin(ATTRIBUTES, cell.attributes())));
        bins.add(Operation.put(new Bin(CREATED, cell.createdAt().toEpochMilli())));
        bins.add(Operation.put(new Bin(UPDATED, cell.updatedAt().toEpochMilli())));
        cell.expiresAt().ifPresent(at -> bins.add(Operation.put(new Bin(EXPIRES, at.toEpochMilli()))));
        bins.add(Operation.put(new Bin(FLOOR, 0)));
        bins.add(Operation.put(new Bin(RECEIPTS, new TreeMap<>())));
        bins.add(Operation.put(new Bin(MARKS, new TreeMap<>())));
        return bins;
    }

    static List<?> encode(Mark mark) {
        List<Object> items = new ArrayList<>(3);
        items.add(mark.expiresAt().map(Instant::toEpochMilli).orElse(null));
        items.add(mark.delta());
        mark.result().ifPresent(items::add);
        return items;
    }

    static Cell cell(String key, Record head) {
        return new Cell(
                key,
                integer(head, EPOCH),
                integer(head, VALUE),
                map(head, ATTRIBUTES, String.class, (name, text) -> (String) text),
                Instant.ofEpochMilli(integer(head, CREATED)),
                Instant.ofEpochMilli(integer(head, UPDATED)),
                Optional.ofNullable(head.getValue(EXPIRES)).map(any -> Instant.ofEpochMilli(integer(head, EXPIRES))));
    }

    static Receipts receipts(Record head) {
        return new Receipts(
                map(head, RECEIPTS, Long.class, (writer, stored) -> {
                    List<?> items = (List<?>) stored;
                    return new Receipt((Long) items.get(0), item(items, 1));
                }),
                integer(head, FLOOR));
    }

    static Map<String, Mark> marks(Record headOrBucket) {
        return map(headOrBucket, MARKS, String.class, (name, stored) -> {
            List<?> items = (List<?>) stored;
            Optional<Instant> expiry = Optional.ofNullable((Long) items.get(0)).map(Instant::ofEpochMilli);
            return new Mark(name, (Long) items.get(1), item(items, 2), expiry);
        });
    }

    /** Returns the epoch of a bucket that is sound. */
    static long bucketEpoch(Record bucket) {
        integer(bucket, WATERMARK);
        marks(bucket);
        return integer(bucket, EPOCH);
    }

    static long integer(Record record, String bin) {
        return bin(record, bin, Long.class, "an integer");
    }

    private static OptionalLong item(List<?> items, int index) {
        return index < items.size() ? OptionalLong.of((Long) items.get(index)) : OptionalLong.empty();
    }

    private static <K, V> Map<K, V> map(Record record, String bin, Class<K> keys, BiFunction<K, Object, V> decoder) {
        Map<?, ?> stored = bin(record, bin, Map.class, "a map");
        return StoredFormat.decode(() -> {
            Map<K, V> decoded = new HashMap<>();
            stored.forEach((key, value) ->
                    decoded.put(keys.cast(key), Objects.requireNonNull(decoder.apply(keys.cast(key), value))));
            return decoded;
        });
    }

    private static <T> T bin(Record record, String bin, Class<T> type, String typeName) {
        if (!bin.equals(FORMAT)) {
            StoredFormat.check(integer(record, FORMAT));
        }
        Object value = record.bins == null ? null : record.bins.get(bin);
        if (!type.isInstance(value)) {
            throw Damage.rejection("its bin '" + bin + "' is not " + typeName);
        }
        return type.cast(value);
    }
}
