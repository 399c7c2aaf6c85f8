package io.counters;

import io.counters.spi.StoreTransaction;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A count that many processes write at once, spread over several records. Thread-safe.
 *
 * <p>An add is atomic and durable, and costs one round trip, plus a read of the counter's head every 5 seconds. The
 * first add creates the counter, as does the first after its {@linkplain ShardedCounterOptions#withExpireAfterCreate
 * expiry}. An add throws {@link CounterNotWritableException} while the counter is not
 * {@linkplain CounterStatus#AVAILABLE available}, and {@link CounterOutOfRangeException} if its shard would overflow;
 * neither changes anything.
 */
public interface ShardedCounter {
    /** Adds one. */
    void increment();

    /** Subtracts one. */
    void decrement();

    /** Adds {@code delta}, of either sign. */
    void add(long delta);

    /**
     * Adds {@code delta} once per key, within the key's retention.
     *
     * @return false if this key was counted before
     * @throws IllegalArgumentException if the key was used with another delta
     */
    boolean add(long delta, String idempotencyKey);

    /** As {@link DistributedAtomicLong#lookUp}, in two round trips. A reset forgets every key. */
    Optional<RecordedAdd> lookUp(String idempotencyKey);

    /** As {@link #add(long)}, in the manner of {@link DistributedAtomicLong#addAsync(long)}. */
    CompletableFuture<Void> addAsync(long delta);

    /** As {@link #add(long, String)}, in the manner of {@link DistributedAtomicLong#addAsync(long)}. */
    CompletableFuture<Boolean> addAsync(long delta, String idempotencyKey);

    /**
     * Adds {@code delta} within the application's own transaction on this client's store, so that the add commits or
     * rolls back with it. It runs on the calling thread, under the transaction's timeouts, and the store's exceptions
     * pass through. The library neither commits nor retries, and the cache sees the add only when its entry ages out.
     */
    void addWithin(StoreTransaction transaction, long delta);

    /**
     * As {@link #addWithin(StoreTransaction, long)}, once per key. The key commits or rolls back with the add, and is
     * one with the keys of {@link #add(long, String)}.
     *
     * @return false if this key was counted before
     * @throws IllegalArgumentException if the key was used with another delta
     * @throws UnsupportedOperationException if the store's transactions take no keys, as on Datastore
     */
    boolean addWithin(StoreTransaction transaction, long delta, String idempotencyKey);

    /**
     * Returns a total that includes every add acknowledged before this call began, and none begun after it ended. It
     * is not a snapshot. An absent counter sums to zero. Costs two or three round trips.
     *
     * @throws CounterOutOfRangeException if the total does not fit a {@code long}
     */
    long sum();

    /** Returns a total that is at most {@link ShardedCounterOptions#cacheMaxAge()} behind. A hit spares the store. */
    long cachedSum();

    /** Returns the number of shards that writers spread over, or this handle's initial number if it is absent. */
    int shards();

    /**
     * Sets the number of shards, from 1 to {@link ShardedCounterOptions#SHARD_LIMIT}, creating the counter if it is
     * absent. No add is lost and keys are still honoured. Other clients follow within 10 seconds.
     *
     * @throws CounterNotWritableException if the counter is not available
     */
    void resize(int shards);

    /** Returns the stored status. Costs one round trip. */
    CounterStatus status();
}
