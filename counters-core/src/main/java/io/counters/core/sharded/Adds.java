package io.counters.core.sharded;

import io.counters.ShardedCounterOptions;
import io.counters.core.call.Call;
import io.counters.core.write.Commit;
import io.counters.core.write.Draft;
import io.counters.core.write.Engine;
import io.counters.core.write.IfAbsent;
import io.counters.core.write.KeyedAdd;
import io.counters.core.write.Operation;
import io.counters.spi.Cell;
import io.counters.spi.Effect;
import io.counters.spi.StoreTransaction;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Takes an add to a shard, and to another if that one turns out to be sealed or gone. */
final class Adds {
    private enum Verdict {
        COUNTED,
        REPEATED,
        MISROUTED
    }

    private final Engine engine;
    private final Routes routes;
    private final Balancer balancer;
    private final SumCache cache;

    Adds(Engine engine, Routes routes, SumCache cache) {
        this.engine = engine;
        this.routes = routes;
        this.balancer = new Balancer(engine, routes);
        this.cache = cache;
    }

    /** Gives false if the key was counted before. */
    CompletableFuture<Boolean> add(Call call, ShardedCounterOptions options, long delta, @Nullable KeyedAdd keyed) {
        return add(call, options, delta, keyed, engine.context().now());
    }

    private CompletableFuture<Boolean> add(
            Call call, ShardedCounterOptions options, long delta, @Nullable KeyedAdd keyed, Instant began) {
        return routes.find(call, options, began).thenCompose(route -> {
            Head head = route.head();
            int index = keyed == null ? route.preferred() : head.shardOf(keyed.key());
            Shard shard = route.shards().get(index);
            if (shard == null) {
                return routes.open(call, head, index).thenCompose(opened -> add(call, options, delta, keyed, began));
            }
            Add add = new Add(call, options, route, head, shard, delta, keyed);
            return engine.queues().submit(call, shard.key(), add).thenCompose(verdict -> {
                if (verdict != Verdict.MISROUTED) {
                    return CompletableFuture.completedFuture(verdict == Verdict.COUNTED);
                }
                routes.forget(call.subject().name());
                return add(call, options, delta, keyed, began);
            });
        });
    }

    /** The transaction reads the head too, so it needs none of the care that opening a shard takes outside one. */
    void addWithin(StoreTransaction transaction, Call call, ShardedCounterOptions options, long delta) {
        Instant now = engine.context().now();
        String name = call.subject().name();
        String headKey = Head.key(engine.keys(), name);
        Optional<Cell> stored = transaction.read(headKey);
        Optional<Head> expired = stored.map(Head::of).filter(found -> found.hasExpired(now));
        expired.ifPresent(old -> sealWithin(transaction, name, old, now));
        Cell headCell =
                stored.filter(cell -> expired.isEmpty()).orElseGet(Head.blank(headKey, options, now)::withNewEpoch);
        Head head = Head.of(headCell);
        routes.requireAvailable(call, head);
        int index = Math.floorMod(transaction.affinity(), head.shards());
        String key = head.shardKey(engine.keys(), name, index);
        Cell shard = transaction.read(key).orElseGet(Shard.blank(key, head, now)::withNewEpoch);
        if (delta > 0 ? shard.value() > Long.MAX_VALUE - delta : shard.value() < Long.MIN_VALUE - delta) {
            throw Shard.overflow(call, delta);
        }
        if (index >= head.opened()) {
            write(transaction, headCell, 0, Map.ofEntries(head.covering(index)), now);
        }
        write(transaction, shard, delta, Map.of(), now);
    }

    /** The new head replaces the expired one in the same commit. The old shards are left to clean-up. */
    private void sealWithin(StoreTransaction transaction, String name, Head expired, Instant now) {
        for (String key : expired.shardKeys(engine.keys(), name)) {
            transaction
                    .read(key)
                    .ifPresent(shard -> write(transaction, shard, 0, Shard.sealed(expired.term() + 1), now));
        }
    }

    private void write(
            StoreTransaction transaction, Cell cell, long delta, Map<String, String> attributes, Instant now) {
        Map<String, String> stamped = new HashMap<>(attributes);
        stamped.putAll(engine.site().stampFor(cell.key()));
        transaction.write(new Effect(false, delta, stamped, List.of(), Optional.empty()).applyTo(cell, now));
    }

    private final class Add implements Operation<Verdict> {
        private final Call call;
        private final ShardedCounterOptions options;
        private final Route route;
        private final Head head;
        private final Shard shard;
        private final long delta;
        private final @Nullable KeyedAdd keyed;

        Add(
                Call call,
                ShardedCounterOptions options,
                Route route,
                Head head,
                Shard shard,
                long delta,
                @Nullable KeyedAdd keyed) {
            this.call = call;
            this.options = options;
            this.route = route;
            this.head = head;
            this.shard = shard;
            this.delta = delta;
            this.keyed = keyed;
        }

        @Override
        public Verdict apply(Draft draft) {
            if (!shard.accepts(draft, head)) {
                return Verdict.MISROUTED;
            }
            if (keyed != null && keyed.isRepeat(draft, call)) {
                return Verdict.REPEATED;
            }
            if (!draft.tryAdd(delta)) {
                throw Shard.overflow(call, delta);
            }
            if (keyed != null) {
                keyed.record(draft);
            }
            return Verdict.COUNTED;
        }

        @Override
        public IfAbsent<Verdict> ifAbsent(Instant now) {
            return new IfAbsent.Answer<>(Verdict.MISROUTED);
        }

        @Override
        public List<String> marks() {
            return keyed == null ? List.of() : List.of(keyed.key());
        }

        @Override
        public void committed(Commit commit) {
            cache.writeThrough(shard.key(), commit, options.cacheMaxAge());
            // A keyed add cannot move, so more shards would not help it.
            if (keyed == null) {
                balancer.observe(call.subject(), route, commit, options.maxShards());
            }
        }
    }
}
