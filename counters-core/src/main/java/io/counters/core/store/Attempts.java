package io.counters.core.store;

import dev.failsafe.Execution;
import dev.failsafe.RetryPolicy;
import io.counters.CountersException;
import io.counters.core.call.Context;
import io.counters.spi.Deadline;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Paces one run of attempts: how long each may take, and how long to pause between them. Not thread-safe. */
public final class Attempts {
    /** The first attempt gets this share of the timeout, so that a lost reply leaves time to settle it. */
    private static final int FIRST_SHARE = 8;

    private static final int[] CONFLICT_WINDOWS = {8, 32, 32, 16};
    private static final long WIDEST_WINDOW = Duration.ofSeconds(3).toNanos();

    private final Context context;
    private final RetryPolicy<Object> policy;
    private @Nullable Execution<Object> backoff;
    private long allowance;
    private long began;
    private int conflicts;

    Attempts(Context context, RetryPolicy<Object> policy) {
        this.context = context;
        this.policy = policy;
        this.allowance = context.timeout().toNanos() / FIRST_SHARE;
    }

    /** Returns a policy whose delays double from {@code min} to {@code max}. The deadline ends the retries. */
    public static RetryPolicy<Object> backoff(Duration min, Duration max) {
        return RetryPolicy.builder().withMaxAttempts(-1).withBackoff(min, max).build();
    }

    /** Starts an attempt, and returns its deadline, which is no later than {@code limit}. */
    public Deadline next(long limit) {
        began = context.nanoTime();
        return Deadline.after(Duration.ofNanos(Math.min(allowance, limit - began)));
    }

    /** Pauses after an attempt that failed. If it used up its time, the next one gets twice as much. */
    public void afterFailure(CountersException failure, long limit) throws InterruptedException {
        context.meters().retry();
        if (context.nanoTime() - began > allowance / 2) {
            allowance = Math.min(2 * allowance, context.timeout().toNanos());
        }
        if (backoff == null) {
            backoff = Execution.of(policy);
        }
        backoff.recordException(failure);
        // Jittered here, because Failsafe's own jitter cannot be given a seed.
        long delay = backoff.getDelay().toNanos();
        pause(delay / 2 + context.random().nextLong(delay / 2 + 1), limit);
    }

    /**
     * Pauses after a lost race, for a multiple of the time that the attempt took. The multiple rises at first, to thin
     * out a crowd, and then falls, so that whoever has waited longest is the likeliest to win. The longest backoff
     * does not apply: a crowd slows the store, and pauses that stopped growing with it would let it collapse.
     */
    public void afterConflict(long limit) throws InterruptedException {
        context.meters().conflict();
        int multiple = CONFLICT_WINDOWS[Math.min(conflicts++, CONFLICT_WINDOWS.length - 1)];
        long now = context.nanoTime();
        long widest = Math.min(WIDEST_WINDOW, Math.max(0, limit - now) / 3);
        long window = Math.min((now - began) * multiple, widest);
        pause(context.random().nextLong(window + 1), limit);
    }

    public boolean hasConflicted() {
        return conflicts > 0;
    }

    private void pause(long nanos, long limit) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        context.scheduler().sleep(Math.min(nanos, limit - context.nanoTime()));
    }
}
