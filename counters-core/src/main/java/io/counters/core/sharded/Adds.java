package io.counters.core.sharded;

import io.counters.ShardedCounterOptions;
import io.counters.core.call.Call;
import io.counters.core.write.Commit;
import io.counters.core.write.Draft;
import io.counters.core.write.Engine;
import io.counters.core.write.IfAbsent;
import io.counters.core.write.KeyedAdd;
import io.counters.core.write.Operation;
import java.time.Instant;
import java.util.List;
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
