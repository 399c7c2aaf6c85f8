package io.counters.aerospike;

import com.aerospike.client.BatchRecord;
import com.aerospike.client.Record;
import com.aerospike.client.ResultCode;
import io.counters.support.Plan;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows that one item sends in a round trip. {@link Requests} sends them, alone or with those of other items. */
final class Exchange {
    private final List<? extends BatchRecord> rows;
    private @Nullable Replies replies;

    private Exchange(List<? extends BatchRecord> rows) {
        this.rows = rows;
    }

    /** Gives the rows that found a record or wrote one. The others found none, or failed their filter. */
    static <R extends BatchRecord> Plan<Exchange, List<R>> ofAll(List<R> rows) {
        return rows.isEmpty()
                ? Plan.done(rows)
                : new Exchange(rows)
                        .answering(() -> rows.stream()
                                .filter(row -> row.resultCode == ResultCode.OK)
                                .toList());
    }

    /** Gives the row's reply, or empty if the record's absence, its presence or the filter stopped it. */
    static Plan<Exchange, Optional<Record>> of(BatchRecord row) {
        return new Exchange(List.of(row)).answering(() -> Optional.ofNullable(row.record));
    }

    List<? extends BatchRecord> rows() {
        return rows;
    }

    void sent(Replies ofRound) {
        replies = ofRound;
    }

    private <T> Plan<Exchange, T> answering(Supplier<T> answer) {
        return Plan.after(this, () -> {
            Objects.requireNonNull(replies).check(rows);
            return Plan.done(answer.get());
        });
    }
}
