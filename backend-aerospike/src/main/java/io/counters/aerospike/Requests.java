package io.counters.aerospike;

import com.aerospike.client.AerospikeException;
import com.aerospike.client.BatchDelete;
import com.aerospike.client.BatchRecord;
import com.aerospike.client.BatchWrite;
import com.aerospike.client.IAerospikeClient;
import com.aerospike.client.Key;
import com.aerospike.client.Operation;
import com.aerospike.client.ResultCode;
import com.aerospike.client.ScanCallback;
import com.aerospike.client.exp.Expression;
import com.aerospike.client.policy.BatchDeletePolicy;
import com.aerospike.client.policy.BatchPolicy;
import com.aerospike.client.policy.BatchWritePolicy;
import com.aerospike.client.policy.Policy;
import com.aerospike.client.policy.ReadModeAP;
import com.aerospike.client.policy.ReadModeSC;
import com.aerospike.client.policy.RecordExistsAction;
import com.aerospike.client.policy.Replica;
import com.aerospike.client.policy.ScanPolicy;
import com.aerospike.client.query.PartitionFilter;
import io.counters.StoreUnavailableException;
import io.counters.spi.Deadline;
import io.counters.spi.ItemResult;
import io.counters.support.Deadlines;
import io.counters.support.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sends requests: each once, to the master copy, within a deadline, and with none of the client's default policies. */
final class Requests {
    /** The namespace's default TTL must not apply, and a record with any TTL can be evicted early. */
    private static final int NEVER_EXPIRE = -1;

    private final Function<Deadline, IAerospikeClient> client;
    /** Falls until it is within the servers' {@code batch-max-requests}. */
    private final AtomicInteger mostRows = new AtomicInteger(Layout.BUCKETS);

    private volatile boolean community;

    Requests(Function<Deadline, IAerospikeClient> client) {
        this.client = client;
    }

    static BatchWrite batchWrite(
            Key key, RecordExistsAction action, @Nullable Expression filter, Operation... operations) {
        BatchWritePolicy policy = new BatchWritePolicy();
        policy.recordExistsAction = action;
        policy.filterExp = filter;
        policy.expiration = NEVER_EXPIRE;
        return new BatchWrite(policy, key, operations);
    }

    /** Returns a write of a record that exists and passes the filter. */
    static BatchWrite update(Key key, Expression filter, List<Operation> operations) {
        return batchWrite(key, RecordExistsAction.UPDATE_ONLY, filter, operations.toArray(Operation[]::new));
    }

    /** Returns a write of a record that does not exist. */
    static BatchWrite insert(Key key, List<Operation> operations) {
        return batchWrite(key, RecordExistsAction.CREATE_ONLY, null, operations.toArray(Operation[]::new));
    }

    <T> T run(Plan<Exchange, T> plan, Deadline deadline) {
        return plan.run(round -> sendRound(round, deadline));
    }

    /** Runs a plan for each item. In each round, the rows of all that are unfinished go together. */
    <I, T> List<ItemResult<T>> runAll(List<I> items, Function<I, Plan<Exchange, T>> start, Deadline deadline) {
        Function<I, Plan<Exchange, T>> sorted =
                item -> Failures.sorted(() -> start.apply(item)).recover(AerospikeException.class, e -> {
                    throw Failures.sort(e);
                });
        return Plan.runAll(items, sorted, round -> sendRound(round, deadline));
    }

    private void sendRound(List<Exchange> round, Deadline deadline) {
        List<BatchRecord> rows = new ArrayList<>(round.size());
        round.forEach(exchange -> rows.addAll(exchange.rows()));
        Replies replies = new Replies();
        send(rows, replies, deadline);
        round.forEach(exchange -> exchange.sent(replies));
    }

    private void send(List<BatchRecord> rows, Replies replies, Deadline deadline) {
        for (int from = 0; from < rows.size(); ) {
            int to = Math.min(rows.size(), from + mostRows.get());
            send(request(rows.subList(from, to), replies, deadline), replies, deadline);
            from = to;
        }
    }

    /**
     * Sends one request to each node concerned; the client sends a lone row as a plain command. Returns the rows that
     * were turned away unread, for a reason that the next request avoids.
     */
    private List<BatchRecord> request(List<BatchRecord> rows, Replies replies, Deadline deadline) {
        boolean linearized = !community;
        try {
            IAerospikeClient connected = client.apply(deadline);
            BatchPolicy policy = once(new BatchPolicy(), deadline);
            // All nodes at once: in turn, each would get the whole timeout.
            policy.maxConcurrentThreads = 0;
            policy.readModeSC = linearized ? ReadModeSC.LINEARIZE : ReadModeSC.SESSION;
            if (connected.operate(policy, rows)) {
                return List.of();
            }
        } catch (AerospikeException e) {
            replies.add(rows, e);
        }
        List<BatchRecord> again = new ArrayList<>();
        for (BatchRecord row : rows) {
            int code = replies.code(row);
            if (code == ResultCode.ENTERPRISE_ONLY && linearized && !row.hasWrite) {
                community = true;
                again.add(row);
            } else if (code == ResultCode.BATCH_MAX_REQUESTS_EXCEEDED && rows.size() > 1 && !row.inDoubt) {
                mostRows.accumulateAndGet(rows.size() / 2, Math::min);
                again.add(row);
            }
        }
        again.forEach(replies::forget);
        return again;
    }

    /** Deletes the records that pass the filter, and counts them. */
    int delete(List<Key> keys, Expression filter, Deadline deadline) {
        if (!community) {
            try {
                return delete(keys, filter, true, deadline);
            } catch (AerospikeException e) {
                // Community Edition refuses a durable delete outright, as it does a linearized read.
                if (e.getResultCode() != ResultCode.ENTERPRISE_ONLY) {
                    throw e;
                }
                community = true;
            }
        }
        return delete(keys, filter, false, deadline);
    }

    private int delete(List<Key> keys, Expression filter, boolean durable, Deadline deadline) {
        BatchDeletePolicy policy = new BatchDeletePolicy();
        policy.filterExp = filter;
        policy.durableDelete = durable;
        List<BatchDelete> rows =
                keys.stream().map(key -> new BatchDelete(policy, key)).toList();
        return run(Exchange.ofAll(rows), deadline).size();
    }

    /** Passes the records of some partitions to {@code each}, from one thread per node. */
    void scan(String namespace, String set, PartitionFilter partitions, ScanCallback each, Deadline deadline) {
        // A scan's timeout covers each read of the socket, and not their sum.
        ScanCallback timed = (key, record) -> {
            if (deadline.hasPassed()) {
                // On a TIMEOUT the client would pool the connection, and the next request would read the scan's
                // replies.
                throw new AerospikeException.ScanTerminated();
            }
            each.scanCallback(key, record);
        };
        try {
            client.apply(deadline)
                    .scanPartitions(
                            once(new ScanPolicy(), deadline), partitions, namespace, set, timed, Layout.cellBins());
        } catch (AerospikeException.ScanTerminated e) {
            throw new AerospikeException(ResultCode.TIMEOUT, e);
        } catch (AerospikeException e) {
            // The code that stops writes has only this meaning for a scan.
            if (e.getResultCode() == ResultCode.FAIL_FORBIDDEN) {
                throw new StoreUnavailableException("a node runs as many scans as its query-threads-limit allows", e);
            }
            throw e;
        }
    }

    private static <P extends Policy> P once(P policy, Deadline deadline) {
        policy.setTimeout(timeout(deadline));
        policy.maxRetries = 0;
        policy.replica = Replica.MASTER;
        policy.readModeAP = ReadModeAP.ALL;
        return policy;
    }

    static int timeout(Deadline deadline) {
        checkTime(deadline);
        return Deadlines.timeoutMillis(deadline);
    }

    private static void checkTime(Deadline deadline) {
        if (deadline.hasPassed()) {
            throw new AerospikeException(ResultCode.TIMEOUT);
        }
    }
}
