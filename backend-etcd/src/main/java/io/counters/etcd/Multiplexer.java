package io.counters.etcd;

import io.counters.spi.Deadline;
import io.counters.spi.ItemResult;
import io.counters.support.Batches;
import io.counters.support.Plan;
import io.etcd.jetcd.kv.GetResponse;
import io.etcd.jetcd.kv.TxnResponse;
import io.etcd.jetcd.op.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Sends the {@link Exchange}s of one call, each on a cell of its own, in shared requests. */
record Multiplexer(EtcdConnection connection, Deadline deadline) {
    /** Returns the items' results in order. */
    static <I, T> List<ItemResult<T>> run(
            EtcdConnection connection, List<I> items, Function<I, Plan<Exchange, T>> start, Deadline deadline) {
        return Plan.runAll(items, start, new Multiplexer(connection, deadline)::sendRound);
    }

    /** Writes sit out a round that has reads, to share a request with the writes that those lead to. */
    private void sendRound(List<Exchange> round) {
        List<Exchange.Read> reads = new ArrayList<>();
        List<Exchange.Write> writes = new ArrayList<>();
        for (Exchange exchange : round) {
            if (exchange instanceof Exchange.Read read) {
                reads.add(read);
            } else {
                writes.add((Exchange.Write) exchange);
            }
        }
        if (reads.isEmpty()) {
            var replies = send(writes, each -> RequestSize.of(each.write()), this::write)
                    .iterator();
            writes.forEach(each -> each.reply().set(replies.next()));
        } else {
            var replies = send(reads, each -> RequestSize.of(each.ranges()), this::read)
                    .iterator();
            reads.forEach(each -> each.reply().set(replies.next()));
        }
    }

    /** Sends them in as few requests as hold them in their order. */
    private static <Q, R> List<ItemResult<R>> send(
            List<Q> all, Function<Q, RequestSize> measure, Function<List<Q>, List<ItemResult<R>>> request) {
        List<ItemResult<R>> replies = new ArrayList<>();
        int from = 0;
        RequestSize total = RequestSize.EMPTY;
        for (int i = 0; i < all.size() && all.size() > 1; i++) {
            RequestSize size = measure.apply(all.get(i));
            total = total.plus(size);
            if (i > from && !total.fits()) {
                replies.addAll(Batches.send(all.subList(from, i), all.size(), request, Failures::mayPassInParts));
                from = i;
                total = size;
            }
        }
        replies.addAll(Batches.send(all.subList(from, all.size()), all.size(), request, Failures::mayPassInParts));
        return replies;
    }

    private List<ItemResult<List<GetResponse>>> read(List<Exchange.Read> group) {
        List<GetResponse> found = connection.read(
                group.stream().flatMap(each -> each.ranges().stream()).toList(), deadline);
        List<ItemResult<List<GetResponse>>> replies = new ArrayList<>();
        int from = 0;
        for (Exchange.Read each : group) {
            replies.add(new ItemResult.Answered<>(
                    found.subList(from, from + each.ranges().size())));
            from += each.ranges().size();
        }
        return replies;
    }

    private List<ItemResult<GuardedWrite.Reply>> write(List<Exchange.Write> group) {
        if (group.size() == 1) {
            GuardedWrite only = group.get(0).write();
            TxnResponse reply = connection.write(only.guards(), only.then(), only.otherwise(), deadline);
            return List.of(new ItemResult.Answered<>(GuardedWrite.Reply.of(reply, reply)));
        }
        List<Op> nested = group.stream().map(each -> each.write().nested()).toList();
        TxnResponse shared = connection.write(List.of(), nested, List.of(), deadline);
        return shared.getTxnResponses().stream()
                .map(own -> ItemResult.of(() -> GuardedWrite.Reply.of(own, shared)))
                .toList();
    }
}
