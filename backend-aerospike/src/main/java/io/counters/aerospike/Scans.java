package io.counters.aerospike;

import static java.util.stream.Collectors.toSet;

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
import io.counters.spi.Cell;
import io.counters.spi.Deadline;
import io.counters.spi.Page;
import io.counters.spi.Reclaimed;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Lists cells and reclaims space. Aerospike has no order of keys, so a page is a range of partitions, which a record
 * never leaves. Each range is sized from how full the one before it was.
 */
final class Scans {
    private static final int RECORDS_PER_PAGE = 1_000;
    private static final String FIRST_PAGE = "0+16";
    /** Starts a cursor of reclaim once that has passed from the heads to the buckets. */
    private static final String IN_BUCKETS = "buckets:";

    /** A head or a bucket, with the key of its cell. */
    private record Row(Key id, String key, Record record) {
        boolean belongsTo(Map<String, Cell> cells) {
            long epoch = Layout.integer(record, Layout.EPOCH);
            Cell cell = cells.get(key);
            return cell != null && cell.epoch() == epoch;
        }
    }

    private final Requests requests;
    private final Layout layout;
    private final Heads heads;

    Scans(Requests requests, Layout layout, Heads heads) {
        this.requests = requests;
        this.layout = layout;
        this.heads = heads;
    }

    Page<Cell> cells(String prefix, Optional<String> cursor, Deadline deadline) {
        Page<Row> page = scan(layout.set(), prefix, cursor.orElse(FIRST_PAGE), deadline);
        return new Page<>(
                page.items().stream()
                        .map(row -> Layout.cell(row.key(), row.record()))
                        .toList(),
                page.next());
    }

    Reclaimed reclaim(String prefix, Instant now, Optional<String> cursor, Deadline deadline) {
        String range = cursor.orElse(FIRST_PAGE);
        if (range.startsWith(IN_BUCKETS)) {
            Page<Row> page = scan(layout.bucketSet(), prefix, range.substring(IN_BUCKETS.length()), deadline);
            return new Reclaimed(
                    reclaimBuckets(page.items(), now, deadline), page.next().map(IN_BUCKETS::concat));
        }
        Page<Row> page = scan(layout.set(), prefix, range, deadline);
        Operation raise = Operation.add(new Bin(Layout.WATERMARK, 1));
        long removed = trim(ids(page.items()), now, deadline, Buckets.dropExpired(now), raise);
        return new Reclaimed(removed, page.next().or(() -> Optional.of(IN_BUCKETS + FIRST_PAGE)));
    }

    /** The cells are read after the buckets were seen, and an epoch never returns, so an orphan stays one. */
    private long reclaimBuckets(List<Row> rows, Instant now, Deadline deadline) {
        Map<String, Cell> cells = heads.cells(rows.stream().map(Row::key).collect(toSet()), deadline);
        List<Key> orphans =
                ids(rows.stream().filter(row -> !row.belongsTo(cells)).toList());
        List<Key> owned = ids(rows.stream().filter(row -> row.belongsTo(cells)).toList());
        long removed = requests.delete(orphans, Exp.build(Layout.THIS_FORMAT), deadline)
                + trim(owned, now, deadline, Buckets.dropExpired(now));
        Exp empty = Exp.eq(MapExp.size(Exp.mapBin(Layout.MARKS)), Exp.val(0));
        requests.delete(owned, Exp.build(Exp.and(Layout.THIS_FORMAT, empty)), deadline);
        return removed;
    }

    /** Runs the operations on those records that have expired marks, and returns how many marks went. */
    private long trim(List<Key> ids, Instant now, Deadline deadline, Operation... operations) {
        Expression filter = Exp.build(Exp.and(Layout.THIS_FORMAT, Buckets.hasExpired(now)));
        List<BatchWrite> writes = ids.stream()
                .map(id -> Requests.batchWrite(id, RecordExistsAction.UPDATE_ONLY, filter, operations))
                .toList();
        return requests.writeAll(writes, deadline).stream()
                .mapToLong(write -> write.record.getLong(Layout.MARKS))
                .sum();
    }

    private Page<Row> scan(String set, String prefix, String range, Deadline deadline) {
        String[] numbers = range.split("\\+", 2);
        int first = Integer.parseInt(numbers[0]);
        int count = Integer.parseInt(numbers[1]);
        Queue<Row> rows = new ConcurrentLinkedQueue<>();
        AtomicInteger seen = new AtomicInteger();
        ScanCallback collect = (id, record) -> {
            seen.incrementAndGet();
            if (record.bins != null && record.bins.get(Layout.KEY) instanceof String key && key.startsWith(prefix)) {
                rows.add(new Row(new Key(layout.namespace(), id.digest, set, null), key, record));
            }
        };
        requests.scan(layout.namespace(), set, PartitionFilter.range(first, count), collect, deadline);
        int left = Node.PARTITIONS - first - count;
        int next = Math.min(left, Math.max(1, count * RECORDS_PER_PAGE / (seen.get() + 1)));
        return new Page<>(List.copyOf(rows), left == 0 ? Optional.empty() : Optional.of((first + count) + "+" + next));
    }

    private static List<Key> ids(List<Row> rows) {
        return rows.stream().map(Row::id).toList();
    }
}
