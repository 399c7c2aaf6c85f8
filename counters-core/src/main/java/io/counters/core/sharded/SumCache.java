package io.counters.core.sharded;

import io.counters.core.call.Call;
import io.counters.core.text.Subject;
import io.counters.core.write.Commit;
import io.counters.core.write.Engine;
import io.counters.spi.Cache;
import io.counters.spi.Deadline;
import io.counters.spi.StoredFormat;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * Keeps, for each counter, the last full read of its shards, and over it each shard's latest committed value. No
 * entry is a running total, so none can drift; and each carries a time at or after which it was true, so lost and
 * reordered entries cannot make a sum older than its full read.
 */
final class SumCache {
    private static final Duration PATIENCE = Duration.ofMillis(250);

    private final Engine engine;
    private final Cache cache;
    private final String prefix;

    SumCache(Engine engine, Cache cache) {
        this.engine = engine;
        this.cache = cache;
        this.prefix =
                "counters/" + StoredFormat.VERSION + "/" + engine.context().location() + "/";
    }

    /** Returns the shards' values, unless their full read is missing or too old, or the counter has expired. */
    Optional<List<Long>> get(String name, Duration maxAge) {
        try {
            Duration share = engine.context().timeout().dividedBy(4);
            Deadline deadline = Deadline.after(share.compareTo(PATIENCE) < 0 ? share : PATIENCE);
            return Optional.ofNullable(
                            cache.get(Set.of(entryKey(name)), deadline).get(entryKey(name)))
                    .flatMap(entry -> overlay(name, entry.split(" ", -1), maxAge, deadline));
        } catch (RuntimeException e) {
            report(e);
            return Optional.empty();
        }
    }

    /** The entry is the time, the generation with any expiry after an {@code @}, and then each shard's value. */
    private Optional<List<Long>> overlay(String name, String[] entry, Duration maxAge, Deadline deadline) {
        long readAt = Long.parseLong(entry[0]);
        long now = engine.context().clock().millis();
        String[] generation = entry[1].split("@", 2);
        if (Math.abs(now - readAt) >= maxAge.toMillis()
                || (generation.length > 1 && Long.parseLong(generation[1]) <= now)) {
            return Optional.empty();
        }
        List<String> keys = IntStream.range(0, entry.length - 2)
                .mapToObj(index -> prefix + Head.shardKey(engine.keys(), generation[0], name, index))
                .toList();
        Map<String, String> written = keys.isEmpty() ? Map.of() : cache.get(Set.copyOf(keys), deadline);
        List<Long> values = new ArrayList<>();
        for (int index = 0; index < keys.size(); index++) {
            values.add(Long.parseLong(Optional.ofNullable(written.get(keys.get(index)))
                    .map(text -> text.split(" ", 2))
                    .filter(shard -> Long.parseLong(shard[0]) >= readAt)
                    .map(shard -> shard[1])
                    .orElse(entry[index + 2])));
        }
        return Optional.of(values);
    }

    void put(String name, Tally tally, Instant readAt, Duration maxAge) {
        StringJoiner entry = new StringJoiner(" ")
                .add(Long.toString(readAt.toEpochMilli()))
                .add(tally.head().map(Head::generation).orElse("-")
                        + tally.head()
                                .flatMap(Head::expiresAt)
                                .map(expiry -> "@" + expiry.toEpochMilli())
                                .orElse(""));
        tally.values().forEach(value -> entry.add(value.toString()));
        quietly(() -> cache.put(entryKey(name), entry.toString(), maxAge));
    }

    void writeThrough(String shardKey, Commit commit, Duration maxAge) {
        quietly(() -> cache.put(prefix + shardKey, commit.time().toEpochMilli() + " " + commit.value(), maxAge));
    }

    void forget(String name) {
        quietly(() -> cache.remove(entryKey(name)));
    }

    private String entryKey(String name) {
        return prefix + Head.key(engine.keys(), name);
    }

    private void quietly(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            report(e);
        }
    }

    private void report(RuntimeException failure) {
        Call call = engine.calls().background(new Subject("cache", "sums"));
        engine.health().backgroundError(call, call.failed("the cache failed: " + failure.getMessage(), failure));
    }
}
