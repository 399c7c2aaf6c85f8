package io.counters;

import java.time.Duration;

/**
 * Settings of a {@link ShardedCounter}. Immutable. The initial number of shards counts only in the handle that
 * creates the counter; the others belong to each handle.
 */
public final class ShardedCounterOptions {
    /** The most shards that a counter can have. */
    public static final int SHARD_LIMIT = 10_000;

    private static final ShardedCounterOptions DEFAULTS =
            new ShardedCounterOptions(1, 64, Duration.ofSeconds(5), Duration.ofHours(24));

    private final int shards;
    private final int maxShards;
    private final Duration cacheMaxAge;
    private final Duration retention;

    private ShardedCounterOptions(int shards, int maxShards, Duration cacheMaxAge, Duration retention) {
        this.shards = checked(shards);
        this.maxShards = checked(maxShards);
        this.cacheMaxAge = Durations.checked("The cache's maximum age", cacheMaxAge);
        this.retention = Durations.checked("The key retention", retention);
    }

    private static int checked(int shards) {
        if (shards < 1 || shards > SHARD_LIMIT) {
            throw new IllegalArgumentException("A counter has from 1 to " + SHARD_LIMIT + " shards, not " + shards);
        }
        return shards;
    }

    /** Returns the defaults: one shard, growing to 64; sums cached for 5 seconds; keys kept for 24 hours. */
    public static ShardedCounterOptions defaults() {
        return DEFAULTS;
    }

    /** Sets the number of shards at creation. */
    public ShardedCounterOptions withShards(int count) {
        return new ShardedCounterOptions(count, maxShards, cacheMaxAge, retention);
    }

    /** Sets where automatic growth stops. It never shrinks a counter that is larger. */
    public ShardedCounterOptions withMaxShards(int count) {
        return new ShardedCounterOptions(shards, count, cacheMaxAge, retention);
    }

    /** Sets how far {@link ShardedCounter#cachedSum()} may be behind. */
    public ShardedCounterOptions withCacheMaxAge(Duration duration) {
        return new ShardedCounterOptions(shards, maxShards, duration, retention);
    }

    /** Sets how long an idempotency key is remembered after its first use. */
    public ShardedCounterOptions withKeyRetention(Duration duration) {
        return new ShardedCounterOptions(shards, maxShards, cacheMaxAge, duration);
    }

    /** Returns the number of shards at creation. */
    public int shards() {
        return shards;
    }

    /** Returns where automatic growth stops. */
    public int maxShards() {
        return maxShards;
    }

    /** Returns how far a cached sum may be behind. */
    public Duration cacheMaxAge() {
        return cacheMaxAge;
    }

    /** Returns how long an idempotency key is remembered. */
    public Duration keyRetention() {
        return retention;
    }
}
