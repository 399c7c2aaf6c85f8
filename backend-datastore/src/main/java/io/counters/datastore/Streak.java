package io.counters.datastore;

import io.counters.spi.Change;
import io.counters.spi.Receipts;
import java.util.concurrent.TimeUnit;

/**
 * Writes to one cell that follow each other with no gap. Others must read before they write, which takes longer than
 * one write from memory, so an unbroken streak would starve them. Reading first now and then leaves them room.
 *
 * @param began when the first write began, in nanoseconds
 * @param lastsUntil the time until which a further write belongs to it
 */
record Streak(long began, long lastsUntil, long writes) {
    private static final long UNHINDERED_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long RIVAL_MICROS = TimeUnit.SECONDS.toMicros(2);
    private static final int READ_ONE_IN = 4;

    static Streak none(long now) {
        return new Streak(now, now, 0);
    }

    /** Returns the streak after a write that ran from {@code start} to {@code end}. */
    Streak after(long start, long end) {
        long until = end + (end - start);
        return goesOnAt(start) ? new Streak(began, until, writes + 1) : new Streak(start, until, 1);
    }

    /** Returns whether to read first: always beside a recent rival, and else often enough to let a new one in. */
    boolean givesWay(Change change, Receipts receipts, long now) {
        return goesOnAt(now)
                && ((now - began > UNHINDERED_NANOS && writes % READ_ONE_IN == 0)
                        || receipts.byWriter().entrySet().stream()
                                .anyMatch(other -> other.getKey() != change.writer()
                                        && Math.abs(change.sequence()
                                                        - other.getValue().sequence())
                                                < RIVAL_MICROS));
    }

    private boolean goesOnAt(long now) {
        return now - lastsUntil < 0;
    }
}
