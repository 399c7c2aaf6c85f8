package io.counters.hbase;

import io.counters.CountersException;
import io.counters.support.Causes;
import io.counters.support.Plan;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.MultiActionResultTooLarge;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.CheckAndMutateResult;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/** One read or write of a row. {@link Rounds} sends it, alone or together with those of other rows. */
final class Action {
    private final org.apache.hadoop.hbase.client.Row request;
    private @Nullable Supplier<?> reply;

    private Action(org.apache.hadoop.hbase.client.Row request) {
        this.request = request;
    }

    /**
     * Asks again if the server's reply was full, which it is only after at least one row. HBase's client would do so by
     * itself, but only with its retries on.
     */
    static Plan<Action, Result> read(Get get) {
        Action action = new Action(get);
        return Plan.after(action, () -> {
            try {
                return Plan.done((Result) action.awaitReply());
            } catch (CountersException e) {
                if (Causes.has(e, MultiActionResultTooLarge.class)) {
                    return read(get);
                }
                throw e;
            }
        });
    }

    /** Answers whether the condition held. */
    static Plan<Action, Boolean> write(CheckAndMutate request) {
        Action action = new Action(request);
        return Plan.after(action, () -> Plan.done(((CheckAndMutateResult) action.awaitReply()).isSuccess()));
    }

    /** Returns a {@link Get} or a {@link CheckAndMutate}. */
    org.apache.hadoop.hbase.client.Row request() {
        return request;
    }

    boolean writes() {
        return request instanceof CheckAndMutate;
    }

    /** Takes a call that waits for the reply. */
    void sent(Supplier<?> awaiting) {
        reply = awaiting;
    }

    private Object awaitReply() {
        return Objects.requireNonNull(reply).get();
    }
}
