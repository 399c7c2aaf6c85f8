package io.counters.hbase;

import io.counters.CountersException;
import io.counters.spi.Deadline;
import io.counters.spi.ItemResult;
import io.counters.support.Plan;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Get;

/** Carries out plans side by side: each round trip takes the next action of every plan that is not done. */
final class Rounds {
    /** A server syncs its log for each write of a request in turn, while those of several requests share a sync. */
    private static final int WRITES_PER_REQUEST = 16;

    private final Connector connector;

    Rounds(Connector connector) {
        this.connector = connector;
    }

    <T> T run(Plan<Action, T> plan, Deadline deadline) {
        return plan.run(sender(deadline));
    }

    <I, T> List<ItemResult<T>> runAll(List<I> items, Function<I, Plan<Action, T>> start, Deadline deadline) {
        return Plan.runAll(items, start, sender(deadline));
    }

    private Consumer<List<Action>> sender(Deadline deadline) {
        // If the first round cannot begin, that is true of every plan.
        Iterator<AsyncTable<?>> first =
                List.<AsyncTable<?>>of(connector.table(deadline)).iterator();
        return round ->
                send(ItemResult.of(() -> first.hasNext() ? first.next() : connector.table(deadline)), round, deadline);
    }

    private void send(ItemResult<AsyncTable<?>> table, List<Action> round, Deadline deadline) {
        int from = 0;
        int writes = 0;
        for (int to = 1; to <= round.size(); to++) {
            writes += round.get(to - 1).writes() ? 1 : 0;
            if (writes == WRITES_PER_REQUEST || to == round.size()) {
                sendTogether(table, round.subList(from, to), writes, deadline);
                from = to;
                writes = 0;
            }
        }
    }

    private void sendTogether(ItemResult<AsyncTable<?>> table, List<Action> request, int writes, Deadline deadline) {
        List<CompletableFuture<Object>> sent;
        try {
            sent = request.size() < 2
                    ? List.of()
                    : table.get().batch(request.stream().map(Action::request).toList());
        } catch (IllegalArgumentException | CountersException nothingSent) {
            // The client refuses a whole list for one action that is over its limits.
            sent = List.of();
        }
        for (int i = 0; i < request.size(); i++) {
            Action action = request.get(i);
            action.sent(
                    sent.isEmpty()
                            ? sendAlone(table, action, deadline)
                            : replyOf(sent.get(i), action.writes(), writes > 1, deadline));
        }
    }

    private Supplier<?> sendAlone(ItemResult<AsyncTable<?>> table, Action action, Deadline deadline) {
        ItemResult<CompletableFuture<?>> sent = ItemResult.of(() -> Connector.send(() -> action.writes()
                ? table.get().checkAndMutate((CheckAndMutate) action.request())
                : table.get().get((Get) action.request())));
        return () -> connector.await(sent.get(), deadline, action.writes());
    }

    private Supplier<?> replyOf(CompletableFuture<?> reply, boolean write, boolean amongWrites, Deadline deadline) {
        return () -> {
            try {
                return connector.await(reply, deadline, write);
            } catch (CountersException e) {
                throw write && amongWrites ? Failures.amongWrites(e) : e;
            }
        };
    }
}
