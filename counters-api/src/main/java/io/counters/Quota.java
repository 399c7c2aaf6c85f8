package io.counters;

import java.util.concurrent.CompletableFuture;

/**
 * A limit on what all clients together take in a time. Thread-safe.
 *
 * <p>A grant is one atomic step and costs one round trip, or two if another client has just refilled the quota. A
 * refusal takes nothing. One without a key may be answered from what this client read in the last second, so a flood of
 * them spares the store. The first grant creates the quota, and an idle one disappears after its last key.
 *
 * <p>After an {@link OutcomeUnknownException} the amount may have been taken; repeat the call with its key.
 */
public interface Quota {
    /**
     * Takes all of {@code amount}, or nothing.
     *
     * @throws IllegalArgumentException if the amount is not positive, or one of the stored quota and this handle's plan
     *     is a token bucket and the other is not
     */
    QuotaDecision tryAcquire(long amount);

    /**
     * As {@link #tryAcquire(long)}, once per key. A repeat within the key's retention is allowed and takes nothing,
     * also in a later window. A refusal does not use the key up.
     *
     * @throws IllegalArgumentException also if the key was used with another amount
     */
    QuotaDecision tryAcquire(long amount, String idempotencyKey);

    /** As {@link #tryAcquire(long)}, in the manner of {@link DistributedAtomicLong#addAsync(long)}. */
    CompletableFuture<QuotaDecision> tryAcquireAsync(long amount);

    /** As {@link #tryAcquire(long, String)}, in the manner of {@link DistributedAtomicLong#addAsync(long)}. */
    CompletableFuture<QuotaDecision> tryAcquireAsync(long amount, String idempotencyKey);

    /** Returns the most that could be taken now, under this handle's limit. One round trip; it creates nothing. */
    long remaining();
}
