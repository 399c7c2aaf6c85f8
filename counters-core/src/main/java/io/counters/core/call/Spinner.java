package io.counters.core.call;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/**
 * Stays awake for something that is due in a moment, because waking a thread can take longer than a nearby store does.
 * Where that fails, as with a distant store or a busy machine, it rarely tries. Thread-safe: races only skew its count.
 */
public final class Spinner {
    private static final int SKIPS_AFTER_FAILURE = 16;

    private final Scheduler scheduler;
    private final long nanos;
    private int skips;

    public Spinner(Scheduler scheduler, Duration limit) {
        this.scheduler = scheduler;
        this.nanos = limit.toNanos();
    }

    /** Returns when the condition holds, or sooner. */
    public void spinUntil(BooleanSupplier condition) {
        if (skips > 0) {
            skips--;
            return;
        }
        long end = scheduler.nanoTime() + nanos;
        while (!condition.getAsBoolean() && scheduler.giveWay()) {
            if (scheduler.nanoTime() - end > 0) {
                skips = SKIPS_AFTER_FAILURE;
                return;
            }
        }
    }
}
