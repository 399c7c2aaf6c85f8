package io.counters;

import java.time.Duration;

/**
 * Settings of a {@link Stock}. Immutable. The initial amount and the key retention count only in the handle that
 * creates the stock.
 */
public final class StockOptions {
    private static final StockOptions DEFAULTS = new StockOptions(0, Duration.ofHours(24), true);

    private final long initial;
    private final Duration retention;
    private final boolean creates;

    private StockOptions(long initial, Duration retention, boolean creates) {
        this.initial = initial;
        this.retention = retention;
        this.creates = creates;
    }

    /** Returns the defaults: start empty, ids and keys kept for 24 hours. */
    public static StockOptions defaults() {
        return DEFAULTS;
    }

    /** Sets what is available at creation, which must not be negative. */
    public StockOptions withInitialAmount(long amount) {
        if (amount < 0) {
            throw new IllegalArgumentException("The initial amount must not be negative, but is " + amount);
        }
        return new StockOptions(amount, retention, creates);
    }

    /** Sets how long an id is remembered after its hold's time, and an idempotency key after its first use. */
    public StockOptions withKeyRetention(Duration duration) {
        return new StockOptions(initial, Durations.checked("The key retention", duration), creates);
    }

    /** Makes every call on an absent stock throw {@link CounterNotFoundException}, rather than create it. */
    public StockOptions mustExist() {
        return new StockOptions(initial, retention, false);
    }

    /** Returns what is available at creation. */
    public long initialAmount() {
        return initial;
    }

    /** Returns how long ids and idempotency keys are remembered. */
    public Duration keyRetention() {
        return retention;
    }

    /** Returns false after {@link #mustExist()}. */
    public boolean createsIfAbsent() {
        return creates;
    }
}
