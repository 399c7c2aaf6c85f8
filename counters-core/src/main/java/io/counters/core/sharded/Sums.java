package io.counters.core.sharded;

import io.counters.CounterKind;
import io.counters.core.call.Call;
import io.counters.core.text.Subject;
import io.counters.core.write.Engine;
import io.counters.spi.Cell;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Adds up shards. Every method blocks. */
final class Sums {
    private final Engine engine;
    private final Clearing clearing;
    private final Expirations expirations;
    private final SumCache cache;

    Sums(Engine engine, Clearing clearing, Expirations expirations, SumCache cache) {
        this.engine = engine;
        this.clearing = clearing;
        this.expirations = expirations;
        this.cache = cache;
    }

    Map<String, Long> exact(Call call, Collection<String> names) {
        Map<String, Tally> tallies = read(call, names);
        Map<String, Long> sums = new LinkedHashMap<>();
        names.forEach(name -> sums.put(
                name,
                Tally.sum(call, name, tallies.getOrDefault(name, Tally.ZERO).values())));
        return Collections.unmodifiableMap(sums);
    }

    long cached(Call call, Duration maxAge) {
        String name = call.subject().name();
        Optional<List<Long>> hit = cache.get(name, maxAge);
        engine.context().meters().cacheRead(hit.isPresent());
        return Tally.sum(call, name, hit.orElseGet(() -> {
            Instant began = engine.context().now();
            Tally tally = read(call, List.of(name)).getOrDefault(name, Tally.ZERO);
            cache.put(name, tally, began, maxAge);
            return tally.values();
        }));
    }

    /** Leaves out the counters that are absent, expired or being cleared. */
    private Map<String, Tally> read(Call call, Collection<String> names) {
        Map<String, Head> heads = heads(call, names);
        Map<String, List<String>> keys = new LinkedHashMap<>();
        heads.forEach((name, head) -> keys.put(name, head.shardKeys(engine.keys(), name)));
        Map<String, Cell> shards = engine.cells()
                .read(call, keys.values().stream().flatMap(List::stream).toList());
        Map<String, Tally> tallies = new LinkedHashMap<>();
        keys.forEach((name, shardKeys) -> {
            List<Long> values = shardKeys.stream()
                    .map(key -> Optional.ofNullable(shards.get(key))
                            .map(Cell::value)
                            .orElse(0L))
                    .toList();
            tallies.put(name, new Tally(Optional.ofNullable(heads.get(name)), values));
        });

        // An empty shard may be one that a reset or an expiry has just removed. The rest are no total.
        List<String> doubtful = tallies.entrySet().stream()
                .filter(entry -> entry.getValue().values().contains(0L))
                .map(Map.Entry::getKey)
                .toList();
        Map<String, Head> later = heads(call, doubtful);
        for (String name : doubtful) {
            Head now = later.get(name);
            if (now == null || !now.continues(Objects.requireNonNull(heads.get(name)))) {
                tallies.remove(name);
            }
        }
        return tallies;
    }

    private Map<String, Head> heads(Call call, Collection<String> names) {
        Instant now = engine.context().now();
        Map<String, Cell> cells = engine.cells()
                .read(
                        call,
                        names.stream()
                                .map(name -> Head.key(engine.keys(), name))
                                .toList());
        Map<String, Head> heads = new LinkedHashMap<>();
        Map<String, Head> expired = new LinkedHashMap<>();
        for (String name : names) {
            Optional.ofNullable(cells.get(Head.key(engine.keys(), name)))
                    .map(Head::of)
                    .ifPresent(head -> {
                        if (head.hasExpired(now)) {
                            expired.put(name, head);
                        } else if (head.isClearing()) {
                            clearing.takeUpIfOwn(Subject.of(CounterKind.SHARDED_COUNTER, name), head);
                        } else {
                            heads.put(name, head);
                        }
                    });
        }
        expirations.endOwn(call, expired);
        return heads;
    }
}
