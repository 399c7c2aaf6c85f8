package io.counters;

import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A client of one store, within one namespace. Thread-safe: an application keeps one and shares it.
 *
 * <p>Getting a handle does no I/O, except where it creates a latch. Handles are thread-safe and need no closing.
 */
public interface Counters extends AutoCloseable {
    /** Returns a handle on an atomic long that starts at zero and has no bounds. */
    DistributedAtomicLong atomicLong(String name);

    /** Returns a handle on an atomic long that starts at {@code initialValue} if this handle creates it. */
    DistributedAtomicLong atomicLong(String name, long initialValue);

    /** Returns a handle on an atomic long with these options. */
    DistributedAtomicLong atomicLong(String name, AtomicLongOptions options);

    /**
     * Reads many atomic longs, a thousand to a batched read, in one call and within one timeout. Each value was current
     * at some moment of the call; together they are no snapshot.
     *
     * @return the values in the order of the names, without those that are absent or have expired
     * @throws StoreRejectedException if the record of any of them is damaged
     */
    Map<String, Long> values(Collection<String> names);

    /** Returns a handle on a sharded counter with the default options. */
    ShardedCounter shardedCounter(String name);

    /** Returns a handle on a sharded counter with these options. */
    ShardedCounter shardedCounter(String name, ShardedCounterOptions options);

    /**
     * Returns the {@link ShardedCounter#sum() sum} of each named sharded counter, in the order given. It reads all
     * their heads, then all their shards, up to 1,000 records a round trip.
     */
    Map<String, Long> sums(Collection<String> names);

    /** Returns a handle on a stock that starts empty. */
    Stock stock(String name);

    /** Returns a handle on a stock with these options. */
    Stock stock(String name, StockOptions options);

    /** Returns a handle on a quota under this plan. */
    Quota quota(String name, QuotaOptions options);

    /** Returns a handle on a sequence that reserves {@code blockSize} ids with each write. */
    IdSequence idSequence(String name, int blockSize);

    /** As {@link #createCountDownLatch(String, long, LatchOptions)}, with the client's latch defaults. */
    DistributedCountDownLatch createCountDownLatch(String name, long count);

    /**
     * Creates a latch that opens after {@code count} count-downs. Of several concurrent creators, one succeeds.
     *
     * @throws LatchAlreadyExistsException if the name is taken
     */
    DistributedCountDownLatch createCountDownLatch(String name, long count, LatchOptions options);

    /** As {@link #getOrCreateCountDownLatch(String, long, LatchOptions)}, with the client's latch defaults. */
    DistributedCountDownLatch getOrCreateCountDownLatch(String name, long count);

    /**
     * Creates a latch or joins the existing one, so that a restarted coordinator can carry on.
     *
     * @throws LatchAlreadyExistsException if it was created with another count, type, level or set of sites
     */
    DistributedCountDownLatch getOrCreateCountDownLatch(String name, long count, LatchOptions options);

    /**
     * Returns a handle on a latch that someone else creates. Until then its calls throw
     * {@link LatchNotFoundException}, and can be repeated on the same handle; see
     * {@link DistributedCountDownLatch#awaitCreation}.
     */
    DistributedCountDownLatch getCountDownLatch(String name);

    /** Creates an up-down latch at zero, or joins the existing one whatever count it started with. */
    DistributedCountUpDownLatch getOrCreateCountUpDownLatch(String name);

    /** As {@link #getOrCreateCountUpDownLatch(String, long, LatchOptions)}, with the client's latch defaults. */
    DistributedCountUpDownLatch getOrCreateCountUpDownLatch(String name, long count);

    /**
     * Creates an up-down latch with {@code count} anonymous tasks, or joins the existing one.
     *
     * @throws LatchAlreadyExistsException if it was created with another count, type, level or set of sites
     */
    DistributedCountUpDownLatch getOrCreateCountUpDownLatch(String name, long count, LatchOptions options);

    /** As {@link #getCountDownLatch}, for an up-down latch. A count-down latch of this name is not found. */
    DistributedCountUpDownLatch getCountUpDownLatch(String name);

    /**
     * Returns a view of this client whose handles give each call this timeout. It is cheap, and shares the client's
     * connection, batching and cap on queued calls. Closing the view does nothing, and closing the client ends it.
     *
     * @throws IllegalArgumentException unless the timeout is from 1 ms to a day
     */
    Counters withTimeout(Duration timeout);

    /** Returns the operations that list, inspect and destroy. */
    CountersAdmin admin();

    /** Returns what the latest requests showed of the store. Does no I/O. */
    ConnectionState connectionState();

    /**
     * Tells the listener of each later change of {@link #connectionState()}, in order, on a thread of the library's.
     * While it has such a listener, an idle client checks the store with one read every 5 seconds.
     */
    Subscription onConnectionState(Consumer<ConnectionState> listener);

    /**
     * Tells the listener of failures that no caller sees: polls, cache calls, resumed deletions, clean-up, and each
     * record that a listing, a sweep or clean-up passes over.
     */
    Subscription onBackgroundError(Consumer<CountersException> listener);

    /**
     * Finishes accepted calls, fails waiters with {@link IllegalStateException} and ends the client's threads. Later
     * calls throw {@link IllegalStateException}. Nothing stored is deleted. It finishes the calls on an
     * interrupted thread too, whose flag stays set, and a second call waits as the first does.
     */
    @Override
    void close();
}
