package io.counters.core.write;

import java.util.concurrent.TimeUnit;

/**
 * A run of writes to one cell with no gap between them. Where any two writes conflict, the last winner needs one
 * round trip to write again and everyone else two, so a turn that never ended would starve the others. Times are in
 * nanoseconds.
 *
 * @param began when its first write ended; that one may have needed three round trips, and would use the turn up
 * @param roundTrip how long its quickest write took
 * @param rivalsUntil the time until which other writers are taken to be waiting
 */
record WriteStreak(long began, long ended, long roundTrip, long rivalsUntil) {
    private static final long AMONG_RIVALS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final long ALONE = TimeUnit.MILLISECONDS.toNanos(100);
    private static final int ALONE_ROUND_TRIPS = 16;
    private static final long RIVALS_LINGER = TimeUnit.SECONDS.toNanos(2);

    static WriteStreak none(long now) {
        return new WriteStreak(now, now, 0, now);
    }

    /** Returns the turn after an applied write that ran from {@code start} to {@code end}. */
    WriteStreak after(long start, long end, boolean contended) {
        long rivals = contended ? end + RIVALS_LINGER : rivalsUntil;
        return gapLeft(start) > 0
                ? new WriteStreak(began, end, Math.min(roundTrip, end - start), rivals)
                : new WriteStreak(end, end, end - start, rivals);
    }

    /** Returns how long to stand back before writing. A rival that never wins is invisible, so every turn ends. */
    long pause(long now) {
        long length = now - rivalsUntil < 0 ? AMONG_RIVALS : Math.max(ALONE, ALONE_ROUND_TRIPS * roundTrip);
        return now - began < length ? 0 : Math.max(0, gapLeft(now));
    }

    /** A gap counts once it is long enough for another's read and write. */
    private long gapLeft(long now) {
        return ended + 2 * roundTrip - now;
    }
}
