package io.counters.core.sharded;

import io.counters.CounterStatus;
import io.counters.ShardedCounterOptions;
import io.counters.core.call.Call;
import io.counters.core.store.Recent;
import io.counters.core.write.Engine;
import io.counters.core.write.IfAbsent;
import io.counters.core.write.Operation;
import io.counters.spi.Cell;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Finds the shards that a client may add to. No method blocks, and concurrent callers share their round trips. */
final class Routes {
    private static final int REMEMBERED_COUNTERS = 50_000;

    private final Engine engine;
    private final Clearing clearing;
    private final Expirations expirations;
    private final SumCache cache;
    private final Map<String, Route> routes = Recent.map(REMEMBERED_COUNTERS);

    Routes(Engine engine, Clearing clearing, Expirations expirations, SumCache cache) {
        this.engine = engine;
        this.clearing = clearing;
        this.expirations = expirations;
        this.cache = cache;
    }

    /** Returns the route of an available counter, creating the counter if it is absent or had expired at {@code began}. */
    CompletableFuture<Route> find(Call call, ShardedCounterOptions options, Instant began) {
        String name = call.subject().name();
        Route route = routes.get(name);
        if (route != null
                && route.isTrusted(engine.context().nanoTime())
                && !route.head().hasExpired(began)) {
            return CompletableFuture.completedFuture(route);
        }
        String key = Head.key(engine.keys(), name);
        Operation<Head> open = Operation.of(
                draft -> {
                    draft.requireCell();
                    return Head.of(draft);
                },
                now -> new IfAbsent.StartFrom<>(Head.blank(key, options, now)));
        return adoptLive(call, began, () -> engine.queues().prepare(call, key, open));
    }

    /**
     * Adopts the head that a step gives, which creates the counter if it is absent. An expired one is removed, and the
     * step taken again. Expiry goes by when the call began, so that no call outlasts a counter that it has created.
     */
    CompletableFuture<Route> adoptLive(Call call, Instant began, Supplier<CompletableFuture<Head>> step) {
        return step.get()
                .thenCompose(head -> head.hasExpired(began)
                        ? expirations.makeRoom(call, head).thenCompose(gone -> adoptLive(call, began, step))
                        : CompletableFuture.completedFuture(adopt(call, head)));
    }

    /** Remembers a head that was just read. Throws unless it is available. */
    Route adopt(Call call, Head head) {
        requireAvailable(call, head);
        return Objects.requireNonNull(routes.compute(call.subject().name(), (same, route) -> {
            if (route == null || !head.continues(route.head())) {
                return new Route(head, engine.context());
            }
            route.update(head, engine.context());
            return route;
        }));
    }

    void requireAvailable(Call call, Head head) {
        if (head.status() != CounterStatus.AVAILABLE) {
            forget(call.subject().name());
            clearing.takeUp(call.subject(), head);
            throw head.notWritable(call);
        }
    }

    void forget(String name) {
        routes.remove(name);
    }

    /**
     * Tries to put a shard on the route. The head covers it first, so that sums find it. The head is read again after
     * the shard exists: if it is still available then, whoever closes it later finds this shard too.
     */
    CompletableFuture<?> open(Call call, Head head, int index) {
        String name = call.subject().name();
        String key = head.shardKey(engine.keys(), name, index);
        return cover(call, head, index).thenCompose(covered -> {
            if (!covered) {
                forget(name);
                return CompletableFuture.completedFuture(false);
            }
            return engine.queues()
                    .prepare(call, key, Operation.open(now -> Shard.blank(key, head, now)))
                    .thenCompose(shard -> confirm(call, head, index, shard));
        });
    }

    private CompletableFuture<Boolean> cover(Call call, Head known, int index) {
        if (index < known.opened()) {
            return CompletableFuture.completedFuture(true);
        }
        String name = call.subject().name();
        Operation<Optional<Head>> raise = Head.ifPresent((head, draft) -> {
            if (head.continues(known) && head.status() == CounterStatus.AVAILABLE && index >= head.opened()) {
                Map.Entry<String, String> opened = head.covering(index);
                draft.setAttribute(opened.getKey(), opened.getValue());
            }
        });
        return engine.queues()
                .prepare(call, Head.key(engine.keys(), name), raise)
                .thenApply(found -> {
                    // A cached sum does not know of the new shards.
                    cache.forget(name);
                    return found.filter(head -> head.continues(known) && index < head.opened())
                            .isPresent();
                });
    }

    private CompletableFuture<Boolean> confirm(Call call, Head known, int index, Cell shard) {
        String name = call.subject().name();
        return engine.queues()
                .prepare(call, Head.key(engine.keys(), name), Head.find())
                .thenCompose(found -> {
                    if (found.isPresent() && found.get().continues(known)) {
                        adopt(call, found.get()).shards().put(index, new Shard(shard.key(), shard.epoch()));
                        return CompletableFuture.completedFuture(true);
                    }
                    // The generation is over, and its removal may have passed this shard already.
                    forget(name);
                    return engine.calls().job(call, () -> engine.cells().removeOnce(call, shard));
                });
    }
}
