package io.counters.core;

import io.counters.core.call.Calls;
import io.counters.core.call.Context;
import io.counters.core.call.StoreHealth;
import io.counters.core.cleanup.Cleaner;
import io.counters.core.cleanup.Sweep;
import io.counters.core.latch.Latches;
import io.counters.core.meter.Meters;
import io.counters.core.sharded.ShardedCounters;
import io.counters.core.store.CellAccess;
import io.counters.core.store.Keys;
import io.counters.core.store.Listings;
import io.counters.core.store.Requests;
import io.counters.core.store.Site;
import io.counters.core.text.Subject;
import io.counters.core.thread.Callbacks;
import io.counters.core.write.CellQueues;
import io.counters.core.write.CellReads;
import io.counters.core.write.Engine;
import io.counters.core.write.Operation;
import io.counters.spi.Cache;
import java.time.Duration;
import java.util.Optional;

/** Builds the layers above one client's requests: once for its calls, and once more for its clean-up. */
record Wiring(
        Subject namespace,
        Keys keys,
        Optional<String> siteName,
        Requests requests,
        Callbacks callbacks,
        int maxQueuedCalls,
        Cache cache,
        Duration pollInterval) {
    Engine engine(Context context, StoreHealth health) {
        Calls calls = new Calls(context, health, callbacks, maxQueuedCalls);
        Site site = siteName.map(Site::new).orElse(Site.DEFAULT);
        CellQueues queues = new CellQueues(context, requests, site);
        CellAccess cells = new CellAccess(
                requests,
                calls,
                context,
                (call, key) -> queues.prepare(call, key, Operation.find()).thenApply(Optional::isEmpty));
        Listings listings = new Listings(namespace, requests, calls, health, context);
        CellReads reads = new CellReads(context, requests, site);
        return new Engine(context, keys, site, calls, queues, reads, cells, listings, requests, health);
    }

    ShardedCounters sharded(Engine engine) {
        return new ShardedCounters(engine, cache);
    }

    Latches latches(Engine engine) {
        return new Latches(engine, namespace, siteName.isPresent(), pollInterval);
    }

    Cleaner.Parts forCleaner(Context client) {
        return new Cleaner.Parts(
                clock -> {
                    Context own = new Context(
                            client.scheduler(),
                            clock,
                            client.random(),
                            Meters.none(),
                            client.timeout(),
                            client.location());
                    return engine(own, new StoreHealth(own, callbacks, false));
                },
                (engine, scope) -> new Sweep(engine, namespace, sharded(engine), latches(engine), scope));
    }
}
