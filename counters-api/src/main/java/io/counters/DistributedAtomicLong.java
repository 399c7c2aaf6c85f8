package io.counters;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/**
 * A linearizable {@code long}. Thread-safe. Each method is one atomic step and costs one round trip; one that turns
 * out to be refused, or to repeat a key, may cost two.
 *
 * <p>The first write creates it. With {@link AtomicLongOptions#mustExist()}, a call that finds it absent throws
 * {@link CounterNotFoundException} instead. A write that would pass a bound of this handle, or the range of
 * {@code long}, throws {@link CounterOutOfRangeException} and changes nothing.
 */
public interface DistributedAtomicLong {
    /** Creates the counter now, if it is absent, and returns this handle. */
    DistributedAtomicLong start();

    /** Returns the value, or this handle's initial value if the counter is absent. Never creates it. */
    long get();

    /** Adds one, and returns the value that this call committed. */
    long increment();

    /** Subtracts one, and returns the value that this call committed. */
    long decrement();

    /** Adds {@code delta}, and returns the value that this call committed. */
    long add(long delta);

    /**
     * Adds {@code delta} once per key. A repeat from any process, within the key's retention, changes nothing and
     * returns the first result. A refusal does not use the key up.
     *
     * @throws IllegalArgumentException if the key was used with another delta
     */
    long add(long delta, String idempotencyKey);

    /** Adds one, and returns the value just before this call's add. */
    default long getAndIncrement() {
        return getAndAdd(1);
    }

    /** Adds {@code delta}, and returns the value just before this call's add. */
    default long getAndAdd(long delta) {
        return add(delta) - delta;
    }

    /** Subtracts {@code delta}, and returns the value that this call committed. */
    long subtract(long delta);

    /** As {@link #add(long)}, but returns empty where that is out of range. */
    OptionalLong tryAdd(long delta);

    /** As {@link #add(long, String)}, but returns empty where that is out of range. */
    OptionalLong tryAdd(long delta, String idempotencyKey);

    /**
     * As {@link #add(long, String)}, and tells a repeat from the first time. At most one call with a key is told that it
     * was the first; none is, if that one ended in an {@link OutcomeUnknownException} or its process died.
     */
    AddResult addOnce(long delta, String idempotencyKey);

    /** As {@link #addOnce}, but returns empty where that is out of range. */
    Optional<AddResult> tryAddOnce(long delta, String idempotencyKey);

    /**
     * Returns the add that was counted under this key, if it is still remembered. It writes nothing. Empty does not rule
     * out an add that is still on its way, so settle an {@link OutcomeUnknownException} by repeating the add.
     */
    Optional<RecordedAdd> lookUp(String idempotencyKey);

    /** Sets the value if it equals {@code expected}, and returns whether it did. */
    boolean compareAndSet(long expected, long value);

    /** Sets the value. */
    void set(long value);

    /** Sets the value, and returns the one that it replaced. */
    long getAndSet(long value);

    /**
     * As {@link #add(long)}; the future completes once the add is stored. Blocks, within the timeout, only while the
     * client's queue is full. Cancelling the future does not withdraw the add.
     */
    CompletableFuture<Long> addAsync(long delta);

    /** As {@link #add(long, String)}, in the manner of {@link #addAsync(long)}. */
    CompletableFuture<Long> addAsync(long delta, String idempotencyKey);
}
