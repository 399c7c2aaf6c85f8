package io.counters;

import java.time.Duration;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/**
 * A latch that processes count down and wait on. Thread-safe. A count is atomic and costs one round trip; a repeated
 * task may cost two, and a call on an {@link LatchLevel#XDC XDC} latch also reads the other sites.
 *
 * <p>A handle belongs to the first latch of its name that it sees. Once that one has expired or been deleted, every
 * method throws {@link LatchNotFoundException}, even if the name is in use again. Once it is aborted, counting,
 * waiting, {@link #getCount()} and {@link #runOnceIfOpen(Runnable)} throw {@link LatchAbortedException}. Neither changes
 * anything, though a call with many tasks may have counted some before.
 *
 * <p>Counting down, failing and aborting work on an interrupted thread, as in a {@code finally} block, and leave its flag
 * set. An interrupt that comes during such a call ends it only if the store has not answered a second later.
 */
public interface DistributedCountDownLatch {
    /** Subtracts one, unless the count is zero. Where a message can arrive twice, name the task instead. */
    void countDown();

    /**
     * Records the task as finished and subtracts one, unless the count is zero.
     *
     * @return false if this task was counted before, in which case nothing changes
     */
    boolean countDown(String task);

    /** As {@link #countDown(String)}, in the manner of {@link DistributedAtomicLong#addAsync(long)}. */
    CompletableFuture<Boolean> countDownAsync(String task);

    /**
     * As {@link #countDown(String)} for each task, in groups of 50, or more on a sharded latch. Each group has its own
     * timeout. After any exception some tasks may have been counted; repeating the call counts the rest.
     *
     * @return the tasks that this call counted, in the order given
     */
    Set<String> countDownAll(Collection<String> tasks);

    /**
     * As {@link #countDown(String)}, and records in the same atomic step that the task failed. A task's first report
     * stands, as success or as failure; on an XDC latch, where reports can cross, a task that failed at any site is
     * failed. The failure that passes the latch's {@linkplain LatchOptions#withMaxFailures limit} is recorded, returns
     * true and aborts the latch, which then does not open even if this was its last task.
     *
     * @param reason non-blank text of up to 1,000 bytes of UTF-8. The latch keeps only the latest.
     * @return false if this task was counted before, in which case nothing changes
     * @throws IllegalArgumentException if the reason is blank or too long, before any I/O
     */
    boolean fail(String task, String reason);

    /**
     * Returns how many tasks are pending, have succeeded and have failed, also on an aborted latch. Once the latch is
     * open the split is exact. It costs one round trip, or two on a sharded latch. On an up-down or XDC latch it also
     * reads the tasks.
     */
    LatchProgress progress();

    /**
     * Runs the job's final step on this thread, if the latch is open and the step has not completed. Every worker calls
     * it after reporting its task, whatever that returned, and before it acknowledges its message. If the latch is not
     * open it returns false, after one read. If it is, it returns only when the step has completed, here or elsewhere,
     * and waits for that through any outage of the store. An up-down latch is open while a count-down has left it at
     * zero, and has one step in its life. If it is counted up again, those who wait return false, and the step is left to
     * its runner or to whoever next brings the count to zero.
     *
     * <p>The step runs at least once. It runs again only if its runner throws, is interrupted, dies, or is cut off from
     * the store for most of the {@linkplain LatchOptions#withStepLease lease}, so make it safe to repeat. What it throws
     * reaches the caller, and frees the step at once. A step that stops early at an interrupt must throw or leave the
     * thread's flag set, or it passes for complete.
     *
     * <p>The library renews the lease while the step runs. If it cannot, or the client is closed, it interrupts the step
     * before another runner can take over, and clears that interrupt when the step ends. Such a run never counts as
     * complete: unless it throws, this call goes back to waiting, and may run the step again. A process that was frozen
     * can be interrupted only when it wakes. The step may delete the latch, which interrupts nothing, but must not call
     * this method on it.
     *
     * @return true if this call completed the step; false if the latch is not open or another call completed it
     * @throws InterruptedException if the thread is interrupted on entry or while it waits, or the step returns with the
     *     application's interrupt set, which frees it
     * @throws OutcomeUnknownException if the step ran to its end but that could not be recorded, so it may run again
     * @throws IllegalStateException on an XDC latch, whose sites could not agree on one runner
     */
    boolean runOnceIfOpen(Runnable step) throws InterruptedException;

    /**
     * As {@link #runOnceIfOpen(Runnable)}, with a limit on the wait for another runner. It does not limit a run of the
     * step. A call takes over from a dead runner only after watching it for a whole lease, so some caller has to wait
     * longer than that.
     *
     * @throws TimeoutException if the latch is open and the step has not completed; do not acknowledge the message
     */
    boolean runOnceIfOpen(Runnable step, Duration longestWait) throws InterruptedException, TimeoutException;

    /** Returns the count, which is never negative. On an XDC latch this reads the tasks of every site. */
    long getCount();

    /** Waits until the count reaches zero, through any outage of the store. */
    void await() throws InterruptedException;

    /** As {@link #await(Duration)}. */
    boolean await(long timeout, TimeUnit unit) throws InterruptedException;

    /**
     * Waits until the count reaches zero. When the time is up it looks once more, for at most half a second. With no
     * time to wait it is a plain read, and fails as one does.
     *
     * @return false if the count was not seen to reach zero in time
     */
    boolean await(Duration timeout) throws InterruptedException;

    /**
     * As {@link #await()}, with no thread blocked while it waits. Cancelling or completing the future ends the wait.
     * Unless the client knows that the latch cannot be counted up, or that the store is failing, it first reads the
     * latch, for at most half a second, as {@link DistributedCountUpDownLatch#awaitAsync()} does.
     */
    CompletableFuture<Void> awaitAsync();

    /**
     * Waits until the latch has been created, polling through any outage of the store, and ties this handle to it. It
     * returns at once if the handle has seen its latch before. It looks at least once, for at most half a second past
     * the timeout.
     *
     * @return false if no such latch was seen in time
     */
    boolean awaitCreation(Duration timeout) throws InterruptedException;

    /**
     * Fails every present and later waiter with this reason, of up to 1,000 bytes. It has no effect on a latch that
     * is already aborted, or on a count-down latch that is already open. On an XDC latch an abort can cross the last
     * count-down, and then some waiters are released and others are failed.
     */
    void abort(String reason);

    /** Returns whether the task has been counted down, as a success or a failure. */
    boolean isFinished(String task);

    /**
     * Returns the finished tasks, failed ones included, in no particular order, reading a page at a time as the stream
     * is consumed.
     */
    Stream<String> finishedTasks();

    /** Returns the failed tasks, in the manner of {@link #finishedTasks()} and at the same cost. */
    Stream<String> failedTasks();
}
