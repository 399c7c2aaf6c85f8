package io.counters.core.sharded;

import io.counters.CounterKind;
import io.counters.core.call.Call;
import io.counters.core.text.Subject;
import io.counters.core.write.Engine;
import io.counters.core.write.Operation;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Ends the counters that are found expired, as a deletion that their finder starts. Clocks differ, so the order matters.
 * The head says so before any shard goes, or a slower client would sum the rest. Every shard is sealed before anyone
 * hears that the counter is absent, or a slower client would go on adding to it. Any client can repeat each step.
 */
final class Expirations {
    private final Engine engine;
    private final Clearing clearing;
    private final Seals seals;

    Expirations(Engine engine, Clearing clearing) {
        this.engine = engine;
        this.clearing = clearing;
        this.seals = new Seals(engine);
    }

    /** Lets a reader say that these expired counters are absent. It writes only to those of its site, and blocks. */
    void endOwn(Call call, Map<String, Head> expired) {
        Map<String, Head> own = new LinkedHashMap<>(expired);
        own.values().removeIf(head -> !head.site().equals(engine.site()));
        shutOut(call, own).forEach(this::removeInBackground);
    }

    /** Gives the head of the call's counter as a reader is to see it: absent if it has expired. */
    CompletableFuture<Optional<Head>> unlessExpired(Call call, Optional<Head> found, Instant now) {
        if (found.isEmpty() || !found.get().hasExpired(now)) {
            return CompletableFuture.completedFuture(found);
        }
        return engine.calls().job(call, () -> {
            endOwn(call, Map.of(call.subject().name(), found.get()));
            return Optional.empty();
        });
    }

    /** Removes the expired head of the call's counter, of whichever site, so that a writer can create the next. */
    CompletableFuture<?> makeRoom(Call call, Head expired) {
        String name = call.subject().name();
        return engine.calls().job(call, () -> {
            Head head = shutOut(call, Map.of(name, expired)).get(name);
            if (head != null) {
                clearing.removeHead(call, head);
                removeInBackground(name, head);
            }
            return true;
        });
    }

    /** Starts the deletion of an expired counter. Gives its head after that, or nothing if it has gone already. */
    CompletableFuture<Optional<Head>> declare(Call call, String name, Head expired) {
        Operation<Optional<Head>> declare = Head.ifPresent((head, draft) -> {
            if (head.epoch() == expired.epoch() && !head.declaredExpired()) {
                head.declareExpired(draft);
            }
        });
        return engine.queues()
                .prepare(call, Head.key(engine.keys(), name), declare)
                .thenApply(found -> found.filter(head -> head.epoch() == expired.epoch()));
    }

    /** Returns the heads that are still stored. */
    private Map<String, Head> shutOut(Call call, Map<String, Head> expired) {
        Map<String, CompletableFuture<Optional<Head>>> declarations = new LinkedHashMap<>();
        expired.forEach((name, head) -> declarations.put(name, declare(call, name, head)));
        Map<String, Head> declared = new LinkedHashMap<>();
        declarations.forEach(
                (name, found) -> engine.calls().join(call, found).ifPresent(head -> declared.put(name, head)));
        if (!declared.isEmpty()) {
            seals.seal(call, declared);
        }
        return declared;
    }

    private void removeInBackground(String name, Head head) {
        clearing.takeUp(Subject.of(CounterKind.SHARDED_COUNTER, name), head);
    }
}
