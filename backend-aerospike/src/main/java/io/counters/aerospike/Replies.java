package io.counters.aerospike;

import com.aerospike.client.AerospikeException;
import com.aerospike.client.BatchRecord;
import com.aerospike.client.ResultCode;
import java.util.IdentityHashMap;
import java.util.List;

/** Tells which rows of a round failed. A batch reports most failures only in its rows, and some only by throwing. */
final class Replies {
    private final IdentityHashMap<BatchRecord, AerospikeException> thrown = new IdentityHashMap<>(1);

    /** Notes what the request for these rows threw. Some may have their answers all the same. */
    void add(List<BatchRecord> rows, AerospikeException failure) {
        for (BatchRecord row : rows) {
            if (row.resultCode == ResultCode.NO_RESPONSE || row.resultCode == failure.getResultCode()) {
                thrown.put(row, failure);
            }
        }
    }

    /** Makes a row fit to be sent again. */
    void forget(BatchRecord row) {
        thrown.remove(row);
        row.prepare();
    }

    int code(BatchRecord row) {
        AerospikeException failure = thrown.get(row);
        return failure == null ? row.resultCode : failure.getResultCode();
    }

    /** Throws unless each of one item's rows has an answer. The failure is in doubt if any of them may have written. */
    void check(List<? extends BatchRecord> rows) {
        for (BatchRecord row : rows) {
            if (!isAnswer(row.resultCode)) {
                AerospikeException cause = thrown.get(row);
                String text = cause == null
                        ? ResultCode.getResultString(row.resultCode) + " at the " + Layout.place(row.key)
                        : cause.getBaseMessage();
                AerospikeException failure = new AerospikeException(code(row), text, cause);
                failure.setInDoubt(rows.stream().anyMatch(this::mayHaveWritten));
                throw failure;
            }
        }
    }

    /** The client does not doubt a row that the server timed out, nor one with the server's catch-all code. */
    private boolean mayHaveWritten(BatchRecord row) {
        return row.hasWrite
                && (row.inDoubt
                        || row.resultCode == ResultCode.OK
                        || row.resultCode == ResultCode.TIMEOUT
                        || code(row) == ResultCode.SERVER_ERROR);
    }

    private static boolean isAnswer(int code) {
        return code == ResultCode.OK
                || code == ResultCode.KEY_NOT_FOUND_ERROR
                || code == ResultCode.KEY_EXISTS_ERROR
                || code == ResultCode.FILTERED_OUT;
    }
}
