package io.counters.core;

import io.counters.Counters;
import io.counters.core.atomic.IdSequences;
import io.counters.core.call.Calls;
import io.counters.core.call.Context;
import io.counters.core.call.StoreHealth;
import io.counters.core.cleanup.Cleaner;
import io.counters.core.meter.Meters;
import io.counters.core.quota.Quotas;
import io.counters.core.sharded.LocalCache;
import io.counters.core.store.Keys;
import io.counters.core.store.Requests;
import io.counters.core.text.Subject;
import io.counters.core.thread.Callbacks;
import io.counters.core.thread.Scheduler;
import io.counters.core.write.Engine;
import io.counters.spi.Cache;
import io.counters.spi.Store;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** Opens one client, and closes its layers in order. */
final class Lifecycle {
    private final Engine engine;
    private final Callbacks callbacks;
    private final Optional<Cleaner> cleaner;
    private final Runnable closeOwned;
    private final AtomicBoolean closing = new AtomicBoolean();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();

    private Lifecycle(Engine engine, Callbacks callbacks, Optional<Cleaner> cleaner, Runnable closeOwned) {
        this.engine = engine;
        this.callbacks = callbacks;
        this.cleaner = cleaner;
        this.closeOwned = closeOwned;
    }

    /** {@code closeOwned} closes the store and the cache, where the client opened them itself. */
    static Counters open(Settings settings, Store store, Optional<Cache> cache, Runnable closeOwned) {
        Meters meters = new Meters(settings.registry, store.scheme(), settings.namespace, settings.tagNames);
        Scheduler scheduler = settings.scheduler.apply(settings.timeout);
        Context context =
                new Context(scheduler, settings.clock, settings.random, meters, settings.timeout, store.location());
        Keys keys = new Keys(settings.namespace);
        Callbacks callbacks = new Callbacks(scheduler);
        StoreHealth health = new StoreHealth(context, callbacks, settings.failFast);
        Wiring wiring = new Wiring(
                Subject.namespace(settings.namespace),
                keys,
                settings.site,
                new Requests(store, context, health, keys, settings.backoff),
                callbacks,
                settings.maxQueuedCalls,
                cache.orElseGet(() -> new LocalCache(context)),
                settings.pollInterval);
        Engine engine = wiring.engine(context, health);
        boolean cleansCounters = settings.cleanUpShared || settings.site.isEmpty();
        Optional<Cleaner> cleaner = settings.cleanUpInterval.map(interval -> Cleaner.start(
                engine,
                wiring.namespace(),
                interval,
                settings.cleanUpMargin.apply(interval),
                cleansCounters,
                wiring.forCleaner(context)));
        return new Client(
                engine,
                wiring.namespace(),
                settings.latchDefaults,
                new IdSequences(engine),
                wiring.sharded(engine),
                wiring.latches(engine),
                new Quotas(context),
                new Lifecycle(engine, callbacks, cleaner, closeOwned)::close);
    }

    private void close() {
        Calls.withInterruptAside(this::finishAndRelease);
    }

    /** Returns whether this call was the one that released the client. */
    private boolean finishAndRelease() {
        cleaner.ifPresent(Cleaner::stop);
        engine.calls().close();
        boolean first = !closing.getAndSet(true);
        if (first) {
            release();
        } else if (!callbacks.isInCallback()) {
            // The first to close waits for the callbacks, so one of those must not wait for it.
            engine.context()
                    .scheduler()
                    .awaitThroughInterrupts(closed, engine.context().timeout().toNanos());
        }
        return first;
    }

    private void release() {
        try {
            engine.health().close();
            callbacks.awaitStarted(engine.context().timeout());
            engine.queues().close();
            engine.reads().close();
            engine.context().scheduler().close();
            callbacks.close();
            engine.context().meters().close();
            closeOwned.run();
        } finally {
            closed.complete(null);
        }
    }
}
