package io.counters.core.sharded;

import io.counters.CounterStatus;
import io.counters.RecordedAdd;
import io.counters.ShardedCounter;
import io.counters.ShardedCounterOptions;
import io.counters.core.call.Call;
import io.counters.core.store.MarkedAdd;
import io.counters.core.text.Subject;
import io.counters.core.text.Text;
import io.counters.core.write.Engine;
import io.counters.core.write.IfAbsent;
import io.counters.core.write.KeyedAdd;
import io.counters.core.write.Operation;
import io.counters.spi.StoreTransaction;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A name and its options. All state is shared with the client's other handles. */
record ShardedHandle(
        Engine engine,
        Adds adds,
        Sums sums,
        Routes routes,
        Clearing clearing,
        Expirations expirations,
        Subject subject,
        ShardedCounterOptions options)
        implements ShardedCounter {
    @Override
    public void increment() {
        add(1);
    }

    @Override
    public void decrement() {
        add(-1);
    }

    @Override
    public void add(long delta) {
        engine.calls().sync(subject, "add", call -> adds.add(call, options, delta, null));
    }

    @Override
    public boolean add(long delta, String idempotencyKey) {
        return engine.calls().sync(subject, "add", keyed(delta, idempotencyKey));
    }

    @Override
    public Optional<RecordedAdd> lookUp(String idempotencyKey) {
        Set<String> marks = Set.of(Text.key(idempotencyKey));
        return engine.calls().blocking(subject, "look_up", call -> {
            Instant now = engine.context().now();
            return engine.cells()
                    .stored(call, Head.key(engine.keys(), subject.name()))
                    .map(Head::of)
                    .filter(head -> !head.hasExpired(now) && !head.isClearing())
                    .map(head -> head.shardKey(engine.keys(), subject.name(), head.shardOf(idempotencyKey)))
                    .flatMap(shard -> engine.cells().snapshot(call, shard, marks))
                    .flatMap(found -> MarkedAdd.in(found, idempotencyKey, now));
        });
    }

    @Override
    public CompletableFuture<Void> addAsync(long delta) {
        return engine.calls()
                .async(
                        subject,
                        "add",
                        call -> adds.add(call, options, delta, null).thenAccept(counted -> {}));
    }

    @Override
    public CompletableFuture<Boolean> addAsync(long delta, String idempotencyKey) {
        return engine.calls().async(subject, "add", keyed(delta, idempotencyKey));
    }

    private Function<Call, CompletableFuture<Boolean>> keyed(long delta, String idempotencyKey) {
        KeyedAdd keyed = new KeyedAdd(idempotencyKey, delta, options.keyRetention());
        return call -> adds.add(call, options, delta, keyed);
    }

    @Override
    public void addWithin(StoreTransaction transaction, long delta) {
        joined(transaction).add(delta, null);
    }

    @Override
    public boolean addWithin(StoreTransaction transaction, long delta, String idempotencyKey) {
        return joined(transaction).add(delta, new KeyedAdd(idempotencyKey, delta, options.keyRetention()));
    }

    private JoinedAdd joined(StoreTransaction transaction) {
        engine.calls().checkOpen();
        Instant now = engine.context().now();
        return new JoinedAdd(engine, routes, transaction, engine.calls().background(subject), options, now);
    }

    @Override
    public long sum() {
        return engine.calls()
                .blocking(subject, "sum", call -> sums.exact(call, List.of(subject.name())))
                .values()
                .iterator()
                .next();
    }

    @Override
    public long cachedSum() {
        return engine.calls().blocking(subject, "cached_sum", call -> sums.cached(call, options.cacheMaxAge()));
    }

    @Override
    public int shards() {
        return head("shards").map(Head::shards).orElse(options.shards());
    }

    @Override
    public CounterStatus status() {
        return head("status").map(Head::status).orElse(CounterStatus.AVAILABLE);
    }

    private Optional<Head> head(String operation) {
        Instant began = engine.context().now();
        Optional<Head> head = engine.calls()
                .sync(
                        subject,
                        operation,
                        call -> engine.queues()
                                .submit(call, Head.key(engine.keys(), subject.name()), Head.find())
                                .thenCompose(found -> expirations.unlessExpired(call, found, began)));
        head.ifPresent(found -> clearing.takeUpIfOwn(subject, found));
        return head;
    }

    @Override
    public void resize(int shards) {
        // It is created with the usual number, as by an add, so that a resize that fails has set nothing.
        int ring = Head.ring(options.withShards(shards));
        String key = Head.key(engine.keys(), subject.name());
        Instant began = engine.context().now();
        Operation<Head> resize = Operation.of(
                draft -> {
                    Head head = Head.of(draft);
                    if (head.status() == CounterStatus.AVAILABLE && !head.hasExpired(began)) {
                        draft.set(shards);
                    }
                    return Head.of(draft);
                },
                now -> new IfAbsent.StartFrom<>(Head.blank(key, options, ring, now)));
        engine.calls()
                .sync(
                        subject,
                        "resize",
                        call -> routes.adoptLive(
                                call, began, () -> engine.queues().submit(call, key, resize)));
    }

    @Override
    public String toString() {
        return subject.toString();
    }
}
