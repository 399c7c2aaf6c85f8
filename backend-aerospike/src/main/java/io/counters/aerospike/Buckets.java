package io.counters.aerospike;

import static io.counters.aerospike.Layout.FORMAT;
import static io.counters.aerospike.Layout.MARKS;
import static io.counters.aerospike.Layout.WATERMARK;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import com.aerospike.client.AerospikeException;
import com.aerospike.client.BatchRead;
import com.aerospike.client.BatchWrite;
import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import com.aerospike.client.Operation;
import com.aerospike.client.Value;
import com.aerospike.client.cdt.MapOperation;
import com.aerospike.client.cdt.MapReturnType;
import com.aerospike.client.exp.Exp;
import com.aerospike.client.exp.Expression;
import com.aerospike.client.exp.MapExp;
import com.aerospike.client.policy.RecordExistsAction;
import io.counters.spi.Cell;
import io.counters.spi.Deadline;
import io.counters.spi.Mark;
import io.counters.spi.Page;
import io.counters.support.Plan;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The marks that have spilled out of a head. Only one record is atomic, so a spill first copies the marks to their
 * buckets, and then, if the head's watermark has not moved, drops them from the head and raises it. Therefore:
 *
 * <ul>
 *   <li>A spill that stops half-way leaves only copies, and the head's mark wins over a copy.
 *   <li>Whoever reads the head first and the buckets second misses no mark.
 *   <li>Under one watermark a head only gains marks, so spills that run together copy the same things.
 *   <li>A bucket refuses a copy made under a lower watermark than its last, so a late one undoes nothing.
 * </ul>
 */
final class Buckets {
    private static final int FEWEST_SPILLED = 256;
    private static final int BUCKETS_PER_PAGE = 16;

    /** Finding a bucket's expired marks takes the server through all of them, so most spills of a busy head do not. */
    private static final int SPILLS_PER_PRUNING = 8;

    private static final Duration BUSY = Duration.ofSeconds(1);

    /** Passes a head for which no bucket was ever written. */
    static final Exp NEVER_SPILLED = Exp.and(
            Exp.eq(Exp.intBin(WATERMARK), Exp.val(0)), Exp.lt(MapExp.size(Exp.mapBin(MARKS)), Exp.val(FEWEST_SPILLED)));

    private final Requests requests;
    private final Layout layout;

    Buckets(Requests requests, Layout layout) {
        this.requests = requests;
        this.layout = layout;
    }

    /** The size of head that a writer spills before it adds to it. It varies, so that one spills while others go on. */
    static int spillAt(long writer) {
        return FEWEST_SPILLED + (int) (writer % FEWEST_SPILLED);
    }

    /** Removes the marks that have expired, and gives their number. Nil, for no expiry, sorts below the range. */
    static Operation dropExpired(Instant now) {
        return MapOperation.removeByValueRange(
                MARKS,
                Value.get(List.of(Long.MIN_VALUE)),
                Value.get(List.of(now.toEpochMilli() + 1)),
                MapReturnType.COUNT);
    }

    static Exp hasExpired(Instant now) {
        Exp expired = MapExp.getByValueRange(
                MapReturnType.COUNT,
                Exp.val(List.of(Long.MIN_VALUE)),
                Exp.val(List.of(now.toEpochMilli() + 1)),
                Exp.mapBin(MARKS));
        return Exp.gt(expired, Exp.val(0));
    }

    Plan<Exchange, Map<String, Mark>> find(String key, long epoch, Collection<String> names) {
        List<BatchRead> reads = new ArrayList<>();
        names.stream().collect(groupingBy(Layout::bucketOf)).forEach((bucket, its) -> {
            Operation named = MapOperation.getByKeyList(MARKS, values(its), MapReturnType.UNORDERED_MAP);
            reads.add(new BatchRead(layout.bucket(key, epoch, bucket), new Operation[] {Operation.get(FORMAT), named}));
        });
        return read(reads);
    }

    /** A page is a range of buckets, with the head's marks that belong there, so a mark's page never changes. */
    Page<Mark> page(Head head, Optional<String> cursor, Deadline deadline) {
        int from = cursor.map(Integer::parseInt).orElse(0);
        int to = head.watermark() == 0 ? Layout.BUCKETS : from + BUCKETS_PER_PAGE;
        Map<String, Mark> marks = head.watermark() == 0
                ? new HashMap<>()
                : readWhole(keys(head.cell().key(), head.cell().epoch(), from, to), deadline);
        head.marks().forEach((name, mark) -> {
            int bucket = Layout.bucketOf(name);
            if (bucket >= from && bucket < to) {
                marks.put(name, mark);
            }
        });
        return new Page<>(
                List.copyOf(marks.values()),
                to < Layout.BUCKETS ? Optional.of(Integer.toString(to)) : Optional.empty());
    }

    /** Moves the head's marks to their buckets. Gives false if someone else got there first. */
    Plan<Exchange, Boolean> spill(Head head, Instant now) {
        return copy(head, now)
                .then(copied -> copied ? drop(head) : Plan.done(false))
                .recover(AerospikeException.class, e -> {
                    // Whatever part of a spill lands, now or later, no reader can tell.
                    e.setInDoubt(false);
                    throw e;
                });
    }

    private Plan<Exchange, Boolean> drop(Head head) {
        Cell cell = head.cell();
        Exp unmoved = Exp.eq(Exp.intBin(WATERMARK), Exp.val(head.watermark()));
        List<Operation> drop = List.of(
                MapOperation.removeByKeyList(MARKS, values(head.marks().keySet()), MapReturnType.NONE),
                Operation.add(new Bin(WATERMARK, 1)));
        Expression filter = Exp.build(Exp.and(Layout.hasEpoch(cell.epoch()), unmoved));
        return Exchange.of(Requests.update(layout.head(cell.key()), filter, drop))
                .map(Optional::isPresent);
    }

    /** Gives whether every bucket took its copy. */
    private Plan<Exchange, Boolean> copy(Head head, Instant now) {
        Cell cell = head.cell();
        Expression notOvertaken =
                Exp.build(Exp.and(Layout.THIS_FORMAT, Exp.le(Exp.intBin(WATERMARK), Exp.val(head.watermark()))));
        // A head that a full bucket has stopped is soon no longer busy.
        boolean prunes = head.watermark() % SPILLS_PER_PRUNING == 0
                || cell.updatedAt().plus(BUSY).isBefore(now);
        List<BatchWrite> copies = new ArrayList<>();
        head.marks().values().stream()
                .collect(groupingBy(
                        mark -> Layout.bucketOf(mark.name()),
                        toMap(mark -> Value.get(mark.name()), mark -> Value.get(Layout.encode(mark)))))
                .forEach((bucket, marks) -> {
                    List<Operation> operations = Layout.identity(cell, head.watermark());
                    operations.add(MapOperation.putItems(Layout.ORDERED, MARKS, marks));
                    if (prunes) {
                        operations.add(dropExpired(now));
                    }
                    Key key = layout.bucket(cell.key(), cell.epoch(), bucket);
                    copies.add(Requests.batchWrite(
                            key, RecordExistsAction.UPDATE, notOvertaken, operations.toArray(Operation[]::new)));
                });
        return Exchange.ofAll(copies).then(taken -> checkRefusals(copies).map(sound -> taken.size() == copies.size()));
    }

    /** A bucket that is damaged or newer refuses a copy too, and would for ever: reading it says so. */
    private static Plan<Exchange, List<Long>> checkRefusals(List<BatchWrite> copies) {
        List<BatchRead> refused = copies.stream()
                .filter(copy -> copy.record == null)
                .map(copy -> new BatchRead(copy.key, new String[] {FORMAT, WATERMARK}))
                .toList();
        return Exchange.ofAll(refused)
                .map(found -> found.stream()
                        .map(bucket -> Layout.decode(bucket.key, () -> Layout.integer(bucket.record, WATERMARK)))
                        .toList());
    }

    void removeAll(String key, long epoch, Deadline deadline) {
        requests.delete(keys(key, epoch, 0, Layout.BUCKETS), Exp.build(Layout.THIS_FORMAT), deadline);
    }

    private List<Key> keys(String key, long epoch, int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(bucket -> layout.bucket(key, epoch, bucket))
                .toList();
    }

    private Map<String, Mark> readWhole(List<Key> buckets, Deadline deadline) {
        return requests.run(
                read(buckets.stream().map(key -> new BatchRead(key, true)).toList()), deadline);
    }

    private static Plan<Exchange, Map<String, Mark>> read(List<BatchRead> reads) {
        return Exchange.ofAll(reads).map(found -> {
            Map<String, Mark> marks = new HashMap<>();
            found.forEach(bucket -> marks.putAll(Layout.decode(bucket.key, () -> Layout.marks(bucket.record))));
            return marks;
        });
    }

    private static List<Value> values(Collection<String> names) {
        return names.stream().map(Value::get).toList();
    }
}
