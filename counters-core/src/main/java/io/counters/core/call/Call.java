package io.counters.core.call;

import io.counters.CountersException;
import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.core.text.Subject;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One call's deadline, and whether it may have changed anything. A caller that gives up and a worker that is about to
 * send both go through here, so a call reported as unavailable is never sent afterwards. Thread-safe.
 */
public final class Call {
    private static final String SAFE_TO_RETRY = ". Nothing changed, so it is safe to try again";

    private final Subject subject;
    private final Context context;
    private final StoreHealth health;
    private final Duration timeout;
    private final long deadline;
    private int writes;
    private volatile boolean ended;
    private volatile @Nullable Throwable lastFailure;

    Call(Subject subject, Context context, StoreHealth health, Duration timeout, long deadline) {
        this.timeout = timeout;
        this.subject = subject;
        this.context = context;
        this.health = health;
        this.deadline = deadline;
    }

    public Subject subject() {
        return subject;
    }

    /** Returns the time that it was given, by which its attempts are paced. */
    public Duration timeout() {
        return timeout;
    }

    /** Returns when workers stop, by {@link Scheduler#nanoTime()}. The caller waits a little longer for their word. */
    public long deadline() {
        return deadline;
    }

    public boolean isOver(long nanoTime) {
        return ended || nanoTime - deadline >= 0;
    }

    /** Returns a call with the same deadline, for clean-up whose writes must not put this call in doubt. */
    public Call aside() {
        return new Call(subject, context, health, timeout, deadline);
    }

    /** Announces a write that may take effect. Returns false if the call has ended, and then it must not be sent. */
    public synchronized boolean beginWrite() {
        if (!ended) {
            writes++;
        }
        return !ended;
    }

    /** Takes back a write that is now certain never to apply. */
    public synchronized void retractWrite() {
        writes--;
    }

    /** Ends the call, and returns whether it may have changed anything. */
    public synchronized boolean end() {
        ended = true;
        return writes > 0;
    }

    /** Keeps why an attempt failed. One that the deadline cut short says less than the one before it. */
    public void attemptFailed(Throwable failure) {
        if (lastFailure == null || !isOver(context.nanoTime())) {
            lastFailure = failure;
        }
    }

    /** Ends the call for want of time, and returns what to throw. */
    public CountersException timedOut() {
        // The client's is cleared by any answer, also from a store that serves reads and refuses writes.
        Throwable cause = lastFailure == null ? health.lastFailure() : lastFailure;
        String why = cause == null ? "the store is slow or the record is contended" : cause.getMessage();
        return failed("not done within " + timeout.toMillis() + " ms (" + why + ")", cause);
    }

    /** Ends the call, and returns what to throw. */
    public CountersException failed(String why, @Nullable Throwable cause) {
        return end()
                ? new OutcomeUnknownException(
                        describe(why) + ". The write applies at most once; repeating it is safe with the same"
                                + " idempotency key or task",
                        cause)
                : new StoreUnavailableException(describe(why) + SAFE_TO_RETRY, cause);
    }

    /** Returns why a call failed, without its word that nothing changed, for work of which that call was one step. */
    public static String reason(StoreUnavailableException failure) {
        return String.valueOf(failure.getMessage()).replace(SAFE_TO_RETRY, "");
    }

    /** Returns a message that names the counter and the store. */
    public String describe(String what) {
        return subject + " on " + context.location() + ": " + what;
    }

    /** Returns what the caller is to see of a step's failure. */
    public RuntimeException explain(Throwable failure) {
        Throwable cause = Calls.unwrap(failure);
        if (cause instanceof StoreRejectedException) {
            String why = String.valueOf(cause.getMessage());
            return end() ? failed(why, cause) : new StoreRejectedException(describe(why), cause);
        }
        return cause instanceof RuntimeException known ? known : failed(cause.toString(), cause);
    }
}
