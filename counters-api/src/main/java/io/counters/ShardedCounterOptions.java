package io.counters;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Settings of a {@link ShardedCounter}. Immutable. The initial number of shards and the expiry count only in the handle
 * that creates the counter; the others belong to each handle.
 */
public final class ShardedCounterOptions {
    /** The most shards that a counter can have. */
    public static final int SHARD_LIMIT = 10_000;

    private static final ShardedCounterOptions DEFAULTS =
            new ShardedCounterOptions(1, 64, Duration.ofSeconds(5), Duration.ofHours(24), null);

    private final int shards;
    private final int maxShards;
    private final Duration cacheMaxAge;
    private final Duration retention;
    private final @Nullable Duration expiry;

    private ShardedCounterOptions(
            int shards, int maxShards, Duration cacheMaxAge, Duration retention, @Nullable Duration expiry) {
        this.shards = checked(shards);
        this.maxShards = checked(maxShards);
        this.cacheMaxAge = Durations.checked("The cache's maximum age", cacheMaxAge);
        this.retention = Durations.checked("The key retention", retention);
        this.expiry = expiry;
    }

    private static int checked(int shards) {
        if (shards < 1 || shards > SHARD_LIMIT) {
            throw new IllegalArgumentException("A counter has from 1 to " + SHARD_LIMIT + " shards, not " + shards);
        }
        return shards;
    }

    /** Returns the defaults: one shard, growing to 64; no expiry; sums cached for 5 seconds; keys kept for 24 hours. */
    public static ShardedCounterOptions defaults() {
        return DEFAULTS;
    }

    /** Sets the number of shards at creation. */
    public ShardedCounterOptions withShards(int count) {
        return new ShardedCounterOptions(count, maxShards, cacheMaxAge, retention, expiry);
    }

    /** Sets where automatic growth stops. It never shrinks a counter that is larger. */
    public ShardedCounterOptions withMaxShards(int count) {
        return new ShardedCounterOptions(shards, count, cacheMaxAge, retention, expiry);
    }

    /** Sets how far {@link ShardedCounter#cachedSum()} may be behind. */
    public ShardedCounterOptions withCacheMaxAge(Duration duration) {
        return new ShardedCounterOptions(shards, maxShards, duration, retention, expiry);
    }

    /** Sets how long an idempotency key is remembered after its first use. */
    public ShardedCounterOptions withKeyRetention(Duration duration) {
        return new ShardedCounterOptions(shards, maxShards, cacheMaxAge, duration, expiry);
    }

    /**
     * Makes the counter expire this long after its creation, whatever is added meanwhile, and even if it is reset,
     * resized or read-only. It is then absent, and the next add creates it again: at zero, and with none of its keys.
     *
     * <p>This needs every writer upgraded first, and every reader of this counter. Until the counter expires, the
     * first release throws {@link StoreRejectedException} on it, in {@code sweep()} too. Afterward it finds the counter
     * absent and would create a permanent one. It also removes the expired counter without shutting writers out, so
     * one whose clock is slower than its own can lose up to 5 seconds of adds.
     */
    public ShardedCounterOptions withExpireAfterCreate(Duration lifetime) {
        return new ShardedCounterOptions(
                shards, maxShards, cacheMaxAge, retention, Durations.checked("The expiry", lifetime));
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

    /** Returns how long the counter lives, if it expires. */
    public Optional<Duration> expireAfterCreate() {
        return Optional.ofNullable(expiry);
    }
}
