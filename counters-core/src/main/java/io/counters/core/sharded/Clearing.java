package io.counters.core.sharded;

import io.counters.CounterStatus;
import io.counters.StoreUnavailableException;
import io.counters.core.call.Call;
import io.counters.core.call.Calls;
import io.counters.core.store.CellAccess;
import io.counters.core.text.Subject;
import io.counters.core.thread.Scheduler;
import io.counters.core.write.Engine;
import io.counters.core.write.Operation;
import io.counters.spi.Cell;
import io.counters.spi.Store;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finishes resets and deletions in the background. Every step is conditional and safe to repeat, so any client of the
 * counter's site that sees one unfinished simply joins in: there is no owner to wait for.
 */
final class Clearing {
    private final Engine engine;
    private final SumCache cache;
    private final Map<String, CompletableFuture<Void>> byGeneration = new ConcurrentHashMap<>();

    Clearing(Engine engine, SumCache cache) {
        this.engine = engine;
        this.cache = cache;
    }

    /** Helps as a reader: at another site the head may be old, and what is written there replicates back. */
    void takeUpIfOwn(Subject subject, Head head) {
        if (head.site().equals(engine.site())) {
            takeUp(subject, head);
        }
    }

    /** Helps with the work, if the head shows any. */
    @SuppressWarnings("FutureReturnValueIgnored") // Failures go to the background-error listeners.
    void takeUp(Subject subject, Head head) {
        finish(subject, head);
    }

    /** As {@link #takeUp}, and completes when the head's generation is gone. It keeps trying through an outage. */
    CompletableFuture<Void> finish(Subject subject, Head head) {
        if (!head.isClearing()) {
            return CompletableFuture.completedFuture(null);
        }
        return byGeneration.computeIfAbsent(head.generation(), generation -> {
            CompletableFuture<Void> done = engine.calls().untilClosed();
            engine.context().scheduler().execute(Scheduler.Pool.BACKGROUND, () -> run(subject, head, done));
            return done;
        });
    }

    private void run(Subject subject, Head head, CompletableFuture<Void> done) {
        RuntimeException failure = null;
        try {
            removeShards(subject, head);
            closeHead(engine.calls().background(subject), head);
            cache.forget(subject.name());
        } catch (RuntimeException | Error e) {
            Call call = engine.calls().background(subject);
            engine.health().backgroundError(call, e);
            if (e instanceof StoreUnavailableException && !done.isDone()) {
                engine.context().scheduler().execute(Scheduler.Pool.BACKGROUND, () -> run(subject, head, done));
                return;
            }
            failure = call.explain(e);
        }
        byGeneration.remove(head.generation());
        Calls.complete(done, null, failure);
    }

    private void removeShards(Subject subject, Head head) {
        for (List<String> keys : CellAccess.chunks(head.shardKeys(engine.keys(), subject.name()), Store.MAX_KEYS)) {
            Map<String, Cell> shards = engine.cells().read(engine.calls().background(subject), keys);
            keys.stream().filter(shards::containsKey).map(shards::get).forEach(shard -> {
                boolean complete;
                do {
                    complete = engine.cells().removeOnce(engine.calls().background(subject), shard);
                } while (!complete);
            });
        }
    }

    /** A deletion may have overtaken the reset, so what to do is decided from the head as it is now. */
    private void closeHead(Call call, Head known) {
        String key = Head.key(engine.keys(), call.subject().name());
        Operation<Optional<Head>> reopen = Head.ifPresent((head, draft) -> {
            if (head.generation().equals(known.generation()) && head.status() == CounterStatus.RESETTING) {
                head.nextGeneration().forEach(draft::setAttribute);
            }
        });
        engine.calls()
                .join(call, engine.queues().prepare(call, key, reopen))
                .filter(head -> head.generation().equals(known.generation()))
                .ifPresent(head -> removeHead(call, head));
    }

    /** Removes the head of the call's counter, if it is still this incarnation. It blocks. */
    void removeHead(Call call, Head head) {
        engine.cells()
                .read(call, Head.key(engine.keys(), call.subject().name()))
                .filter(cell -> cell.epoch() == head.epoch())
                .ifPresent(cell -> engine.cells().removeOnce(call, cell));
    }
}
