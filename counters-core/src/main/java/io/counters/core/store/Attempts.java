package io.counters.core.store;

import dev.failsafe.Execution;
import dev.failsafe.RetryPolicy;
import io.counters.CountersException;
import io.counters.core.call.Context;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Paces one run of attempts: how long each may take, and how long to pause between them, in nanoseconds. Not thread-safe. */
public final class Attempts {
    /** The first attempt gets this share of the timeout, so that a lost reply leaves time to settle it. */
    private static final int FIRST_SHARE = 8;

    private static final int[] CONFLICT_WINDOWS = {8, 32, 32, 16};
    private static final long WIDEST_WINDOW = Duration.ofSeconds(3).toNanos();

    private final Context context;
    private final RetryPolicy<Object> policy;
    private boolean lengthened;
    private @Nullable Execution<Object> backoff;
    private long allowance;
    private long began;
    private int conflicts;

    Attempts(Context context, RetryPolicy<Object> policy, Duration timeout) {
        this.context = context;
        this.policy = policy;
        allow(timeout);
    }

    /** Returns how long the first attempt of a call with this timeout may take. */
    public static long firstAllowance(Duration timeout) {
        return timeout.toNanos() / FIRST_SHARE;
    }

    /** Paces the attempts for a call with this timeout, unless they are paced for a longer one. */
    public void allow(Duration callsTimeout) {
        // Other calls may share the request, so a long timeout buys more attempts, not longer ones.
        allowance = Math.max(allowance, Math.min(firstAllowance(callsTimeout), firstAllowance(context.timeout())));
    }

    /** Returns a policy whose delays double from {@code min} to {@code max}. The deadline ends the retries. */
    public static RetryPolicy<Object> backoff(Duration min, Duration max) {
        return RetryPolicy.builder().withMaxAttempts(-1).withBackoff(min, max).build();
    }

    /** Starts an attempt, and returns how long it may take, which is no longer than until {@code limit}. */
    public long next(long limit) {
        began = context.nanoTime();
        return Math.min(allowance, limit - began);
    }

    /** Returns the pause after an attempt that failed. If it used up its time, the next one gets twice as much. */
    public long afterFailure(CountersException failure, long limit) {
        context.meters().retry();
        if (context.nanoTime() - began > allowance / 2) {
            allowance = Math.min(2 * allowance, context.timeout().toNanos());
            lengthened = true;
        }
        if (backoff == null) {
            backoff = Execution.of(policy);
        }
        backoff.recordException(failure);
        // Jittered here, because Failsafe's own jitter cannot be given a seed.
        long delay = backoff.getDelay().toNanos();
        return Math.min(delay / 2 + context.random().nextLong(delay / 2 + 1), limit - context.nanoTime());
    }

    /**
     * Returns the pause after a lost race: a multiple of the time that the attempt took. The multiple rises at first, to thin
     * out a crowd, and then falls, so that whoever has waited longest is the likeliest to win. The longest backoff
     * does not apply: a crowd slows the store, and pauses that stopped growing with it would let it collapse.
     */
    public long afterConflict(long limit) {
        context.meters().conflict();
        int multiple = CONFLICT_WINDOWS[Math.min(conflicts++, CONFLICT_WINDOWS.length - 1)];
        long now = context.nanoTime();
        long widest = Math.min(WIDEST_WINDOW, Math.max(0, limit - now) / 3);
        long window = Math.min((now - began) * multiple, widest);
        return context.random().nextLong(window + 1);
    }

    public boolean hasLengthened() {
        return lengthened;
    }

    public boolean hasConflicted() {
        return conflicts > 0;
    }
}
