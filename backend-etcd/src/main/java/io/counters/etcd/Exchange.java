package io.counters.etcd;

import io.counters.spi.ItemResult;
import io.counters.support.Plan;
import io.etcd.jetcd.kv.GetResponse;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/**
 * What the work on one cell needs next from etcd, with the place for the reply or the failure. The {@link Multiplexer}
 * does the sending, so the work is the same whether or not it shares its requests.
 */
sealed interface Exchange {
    record Read(List<Range> ranges, AtomicReference<ItemResult<List<GetResponse>>> reply) implements Exchange {}

    record Write(GuardedWrite write, AtomicReference<ItemResult<GuardedWrite.Reply>> reply) implements Exchange {}

    /** The ranges are read at one revision. */
    static <T> Plan<Exchange, T> read(
            List<Range> ranges, Function<ItemResult<List<GetResponse>>, Plan<Exchange, T>> next) {
        Read read = new Read(ranges, new AtomicReference<>());
        return untilSent(read, read.reply(), next);
    }

    static <T> Plan<Exchange, T> write(
            GuardedWrite guarded, Function<ItemResult<GuardedWrite.Reply>, Plan<Exchange, T>> next) {
        Write write = new Write(guarded, new AtomicReference<>());
        return untilSent(write, write.reply(), next);
    }

    private static <R, T> Plan<Exchange, T> untilSent(
            Exchange exchange, AtomicReference<R> reply, Function<R, Plan<Exchange, T>> next) {
        return Plan.after(exchange, () -> {
            R arrived = reply.get();
            return arrived == null ? untilSent(exchange, reply, next) : next.apply(arrived);
        });
    }
}
