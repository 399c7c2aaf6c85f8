package io.counters;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Lists, inspects, copies and destroys within one namespace. Thread-safe. Deleting what is absent does nothing. */
public interface CountersAdmin {
    /**
     * Returns the names of this kind that start with {@code prefix}, in no particular order, reading a page at a time
     * as the stream is consumed. Latches are those of this site, and those that span sites. A damaged record is
     * passed over, and named in the log and in a {@linkplain Counters#onBackgroundError background error}.
     */
    Stream<String> list(CounterKind kind, String prefix);

    /**
     * Describes a counter of any kind, or returns empty if it is absent. It creates nothing, and costs one round trip,
     * or a few for a sharded counter or a latch.
     */
    Optional<CounterDescription> describe(CounterKind kind, String name);

    /**
     * Describes a latch, aborted or not.
     *
     * @throws LatchNotFoundException if there is none of this name
     */
    LatchDescription describeLatch(String name);

    /** Describes a quota, or returns empty if it is absent, as an idle one is. One round trip; it creates nothing. */
    Optional<QuotaDescription> describeQuota(String name);

    /**
     * Returns the namespaces that have counters of any kind in this client's store, sorted. One whose last
     * counter has just expired or been deleted may still show. It reads every counter's record in the whole store, a page
     * at a time and each page with its own timeout, so it is no call for a hot path, and Datastore bills each record. A
     * damaged record is passed over, as in {@link #list}.
     */
    List<String> namespaces();

    /**
     * Makes every block that is reserved from now on start at {@code next} or above, and creates the sequence if that
     * takes it. It never lowers a sequence, so it is safe to repeat, also after an {@link OutcomeUnknownException}. This
     * client drops the block that it holds; other clients first use up theirs. Costs one or two round trips.
     *
     * @throws IllegalArgumentException if {@code next} is less than 1
     */
    void advanceIdSequence(String name, long next);

    /** As {@link #copyTo(Counters, CopyOptions)}, with the default options. */
    CopyReport copyTo(Counters target);

    /**
     * Copies this namespace into the target's, on any store, and then compares the two. It carries all that decides a
     * later answer, for all sites: values, times, expiries, idempotency keys with their results, tasks, holds,
     * statuses and sequences. What has expired is left out, a sharded counter's reset or deletion arrives finished, and
     * the source is never written. A backup is a copy to a SQLite file, and a restore is a copy back.
     *
     * <p>Stop the writers of both sides, and the target's readers, first: a copy is no snapshot, and a counter is
     * incomplete while it is copied. A write that comes after its counter was copied, and before it is compared, shows
     * in the report, unless it deletes a counter that is then created again. Background clean-up may go on.
     *
     * <p>A counter that the target already has is left as it is, unless {@link CopyOptions#withReplace} says otherwise.
     * There are two exceptions. One that an interrupted copy began is finished, if neither side has been written since.
     * And a sequence is always raised to the source's and never lowered, so that no id comes twice; one that was
     * already higher is no mismatch.
     *
     * <p>It blocks, for a time in proportion to the records and keys, in bounded memory. Each step has the timeout of
     * the client that it goes to. <b>After any exception the target may hold part of the copy</b>; run it again to
     * finish it. A request of the failed run that is still in the network can afterward create a counter that has been
     * deleted since, without its keys.
     *
     * @param target a client that this library built, or a {@linkplain Counters#withTimeout view} of one; its site does
     *     not matter
     * @throws IllegalArgumentException if the target is no such client, or is this namespace of this store. That includes
     *     the store under another address, a replica of it and a copy of its file, which show by a record that they share.
     * @throws StoreUnavailableException if a step ran out of time, or the thread was interrupted
     * @throws StoreRejectedException if a store turns its client away, or the target refuses a write, as when it is full
     */
    CopyReport copyTo(Counters target, CopyOptions options);

    /** Deletes an atomic long and its idempotency keys. The next write creates it again. */
    void deleteAtomicLong(String name);

    /**
     * Deletes a stock with its holds and keys. The next write creates it again, with that handle's initial amount, so
     * what was sold can be sold anew unless the handles have {@link StockOptions#mustExist()}.
     */
    void deleteStock(String name);

    /** Deletes a quota and its keys, which frees its whole limit. Other clients may go on refusing for a second. */
    void deleteQuota(String name);

    /** Deletes a sequence. It then starts over, so ids repeat; other clients first use up the blocks they hold. */
    void deleteIdSequence(String name);

    /**
     * Deletes a latch and its tasks. Its waiters get {@link LatchNotFoundException}. A request to create it that is
     * still in the network can afterward leave a new, unused latch of this name, which no earlier handle sees.
     */
    void deleteLatch(String name);

    /**
     * Sets the counter's status to {@link CounterStatus#DELETING} and shuts out every client's adds before it returns,
     * at the cost of one write per shard in use, and removes its records in the background. If this client stops first,
     * the next one to write the counter, or to read it at the same site, finishes the work.
     *
     * @return completes when the counter is gone
     */
    CompletableFuture<Void> deleteShardedCounter(String name);

    /**
     * As {@link #deleteShardedCounter}, with the status {@link CounterStatus#RESETTING}, but the counter stays: at
     * zero, with its number of shards and with no idempotency keys.
     *
     * @return completes when the counter takes adds again
     * @throws CounterNotWritableException if it is read-only or being deleted
     */
    CompletableFuture<Void> resetShardedCounter(String name);

    /**
     * Makes a sharded counter read-only, or writable again. Once it has returned from making the counter read-only,
     * no client's add succeeds. Costs one write per shard in use.
     *
     * @throws CounterNotFoundException if the counter is absent
     * @throws CounterNotWritableException if it is being reset or deleted
     */
    void setReadOnly(String name, boolean readOnly);

    /**
     * Removes what has expired and what crashed clients left behind, and finishes their resets and deletions. It scans
     * the namespace, each step with its own timeout, and is safe under load. It takes only the counters that this
     * client's site writes, leaves alone what an unfinished copy is writing, and passes over a rejected record as
     * {@link #list} does. Background clean-up does the same little by little.
     *
     * @return the number of records removed
     */
    long sweep();
}
