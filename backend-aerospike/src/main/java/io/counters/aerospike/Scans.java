package io.counters.aerospike;

import static java.util.stream.Collectors.toMap;

import com.aerospike.client.AerospikeException;
import com.aerospike.client.BatchRead;
import com.aerospike.client.BatchWrite;
import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import com.aerospike.client.Operation;
import com.aerospike.client.Record;
import com.aerospike.client.ScanCallback;
import com.aerospike.client.cluster.Node;
import com.aerospike.client.exp.Exp;
import com.aerospike.client.exp.Expression;
import com.aerospike.client.exp.MapExp;
import com.aerospike.client.policy.RecordExistsAction;
import com.aerospike.client.query.PartitionFilter;
import io.counters.StoreRejectedException;
import io.counters.spi.Cell;
import io.counters.spi.DamagedRecord;
import io.counters.spi.Deadline;
import io.counters.spi.Page;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.ScanListener;
import io.counters.support.Damage;
import io.counters.support.ReclaimRules;
import io.counters.support.ReclaimRules.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Lists cells and reclaims space. Aerospike has no order of keys, so a page is a range of partitions, which a record
 * never leaves. Each range is sized from how full the one before it was.
 */
final class Scans {
    private static final int RECORDS_PER_PAGE = 1_000;
    private static final String FIRST_PAGE = "0+16";
    /** Starts a cursor of reclaim once that has passed from the heads to the buckets. */
    private static final String IN_BUCKETS = "buckets:";

    /** Reclaiming visits a head in the scan, for its outline and to trim it. */
    private static final int READS_PER_HEAD = 3;
    /** A bucket is also checked for being empty, and its head is read. */
    private static final int READS_PER_BUCKET = 5;

    /** A head or a bucket, with the key of its cell. */
    private record Row(Key id, String key, Record record) {
        <T> Optional<T> decode(Supplier<T> decoder, ScanListener listener) {
            return Damage.passOver(this::key, listener, () -> Layout.decode(id, decoder));
        }

        /** For a row that was read as a head's outline. */
        Optional<Cell> soundCell(ScanListener listener) {
            return decode(() -> Head.decode(key, record).cell(), listener);
        }
    }

    private final Requests requests;
    private final Layout layout;

    Scans(Requests requests, Layout layout) {
        this.requests = requests;
        this.layout = layout;
    }

    Page<Cell> cells(String prefix, Optional<String> cursor, ScanListener listener, Deadline deadline) {
        Page<Row> page = scan(layout.set(), prefix, cursor.orElse(FIRST_PAGE), listener, deadline);
        return new Page<>(
                page.items().stream()
                        .flatMap(row -> row.decode(() -> Layout.cell(row.key(), row.record()), listener).stream())
                        .toList(),
                page.next());
    }

    Reclaimed reclaim(
            String prefix,
            ReclaimScope scope,
            Instant now,
            Optional<String> cursor,
            ScanListener listener,
            Deadline deadline) {
        String range = cursor.orElse(FIRST_PAGE);
        if (range.startsWith(IN_BUCKETS)) {
            Page<Row> page = scan(layout.bucketSet(), prefix, range.substring(IN_BUCKETS.length()), listener, deadline);
            listener.read(READS_PER_BUCKET * page.items().size());
            return new Reclaimed(
                    reclaimBuckets(page.items(), scope, now, listener, deadline),
                    page.next().map(IN_BUCKETS::concat));
        }
        Page<Row> page = scan(layout.set(), prefix, range, listener, deadline);
        listener.read(READS_PER_HEAD * page.items().size());
        List<Key> covered = outlines(page.items().stream(), Row::id, deadline).stream()
                .filter(head -> head.soundCell(listener)
                        .filter(cell -> scope.covers(head.key(), Optional.of(cell)))
                        .isPresent())
                .map(Row::id)
                .toList();
        Operation raise = Operation.add(new Bin(Layout.WATERMARK, 1));
        long removed = trim(covered, now, deadline, Buckets.dropExpired(now), raise);
        return new Reclaimed(removed, page.next().or(() -> Optional.of(IN_BUCKETS + FIRST_PAGE)));
    }

    private long reclaimBuckets(
            List<Row> rows, ReclaimScope scope, Instant now, ScanListener listener, Deadline deadline) {
        ReclaimRules rules = rules(rows, scope, deadline);
        List<Key> owned = new ArrayList<>();
        List<Key> orphans = new ArrayList<>();
        for (Row bucket : outlines(rows.stream().filter(row -> rules.covers(row.key())), Row::id, deadline)) {
            Verdict verdict = bucket.decode(() -> Layout.bucketEpoch(bucket.record()), listener)
                    .map(epoch -> rules.verdict(bucket.key(), epoch))
                    .orElse(Verdict.KEEP);
            if (verdict != Verdict.KEEP) {
                (verdict == Verdict.REMOVE ? orphans : owned).add(bucket.id());
            }
        }
        long removed = requests.delete(orphans, Exp.build(Layout.THIS_FORMAT), deadline);
        try {
            removed += trim(owned, now, deadline, Buckets.dropExpired(now));
            Exp empty = Exp.eq(MapExp.size(Exp.mapBin(Layout.MARKS)), Exp.val(0));
            requests.delete(owned, Exp.build(Exp.and(Layout.THIS_FORMAT, empty)), deadline);
            return removed;
        } catch (AerospikeException e) {
            // What has gone is not removed again, so a retry shows the failure for what it is.
            e.setInDoubt(removed > 0 || e.getInDoubt());
            throw e;
        }
    }

    /** Reads the heads of buckets that have been seen. */
    private ReclaimRules rules(List<Row> buckets, ReclaimScope scope, Deadline deadline) {
        Map<String, Row> heads = outlines(buckets.stream(), bucket -> layout.head(bucket.key()), deadline).stream()
                .collect(toMap(Row::key, head -> head));
        return new ReclaimRules(
                buckets.stream().map(Row::key).toList(),
                key -> Optional.ofNullable(heads.get(key))
                        .map(head -> Head.decode(key, head.record()).cell()),
                scope,
                namedAmongTheHeads -> {});
    }

    /** Reads the {@link Layout#outline} of the record that each row leads to, if there is one. */
    private List<Row> outlines(Stream<Row> rows, Function<Row, Key> target, Deadline deadline) {
        Map<Key, String> keys = rows.collect(toMap(target, Row::key, (one, same) -> one));
        Operation[] outline = Layout.outline();
        List<BatchRead> reads =
                keys.keySet().stream().map(id -> new BatchRead(id, outline)).toList();
        return requests.run(Exchange.ofAll(reads), deadline).stream()
                .map(found -> new Row(found.key, Objects.requireNonNull(keys.get(found.key)), found.record))
                .toList();
    }

    /** Runs the operations on those records that have expired marks, and returns how many marks went. */
    private long trim(List<Key> ids, Instant now, Deadline deadline, Operation... operations) {
        Expression filter = Exp.build(Exp.and(Layout.THIS_FORMAT, Buckets.hasExpired(now)));
        List<BatchWrite> writes = ids.stream()
                .map(id -> Requests.batchWrite(id, RecordExistsAction.UPDATE_ONLY, filter, operations))
                .toList();
        return requests.run(Exchange.ofAll(writes), deadline).stream()
                .mapToLong(write -> write.record.getLong(Layout.MARKS))
                .sum();
    }

    private Page<Row> scan(String set, String prefix, String range, ScanListener listener, Deadline deadline) {
        String[] numbers = range.split("\\+", 2);
        int first = Integer.parseInt(numbers[0]);
        int count = Integer.parseInt(numbers[1]);
        Queue<Row> rows = new ConcurrentLinkedQueue<>();
        Queue<Key> nameless = new ConcurrentLinkedQueue<>();
        AtomicInteger seen = new AtomicInteger();
        boolean ofHeads = set.equals(layout.set());
        ScanCallback collect = (found, record) -> {
            seen.incrementAndGet();
            Key id = new Key(layout.namespace(), found.digest, set, null);
            if (record.getValue(Layout.KEY) instanceof String key
                    && (!ofHeads || layout.head(key).equals(id))) {
                if (key.startsWith(prefix)) {
                    rows.add(new Row(ofHeads ? layout.head(key) : id, key, record));
                }
            } else if (record.getValue(Layout.FORMAT) != null && record.getValue(Layout.EPOCH) != null) {
                // Without these bins too, it is the application's own.
                nameless.add(id);
            }
        };
        requests.scan(layout.namespace(), set, PartitionFilter.range(first, count), collect, deadline);
        listener.read(seen.get() - rows.size());
        for (Key id : nameless) {
            String what = "a record is damaged: its bin 'key' is not its key; repair or delete it in the store";
            listener.damaged(new DamagedRecord(
                    Layout.place(id), new StoreRejectedException(what + " (" + Layout.place(id) + ")")));
        }
        int left = Node.PARTITIONS - first - count;
        int next = Math.min(left, Math.max(1, count * RECORDS_PER_PAGE / (seen.get() + 1)));
        return new Page<>(List.copyOf(rows), left == 0 ? Optional.empty() : Optional.of((first + count) + "+" + next));
    }
}
