package io.counters.core.cleanup;

import io.counters.core.cleanup.Progress.Place;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;

/**
 * Decides when a scan may take its next step, and how many records go at once. A scan pays for its reads with what it
 * has earned by removing, and otherwise from an allowance that all scans share. Not thread-safe.
 */
final class Pace {
    /** At the default interval that is 720,000 a day, which leaves room for the looks at the lease. */
    private static final int READS_PER_INTERVAL = 5_000;

    private static final int READS_PER_REMOVAL = 16;

    private static final int RESTS_WHILE_KEEPING_UP = 4;
    private static final int MOST_DOUBLINGS = 4;

    private final long interval;
    private final Map<String, Long> began = new HashMap<>();
    private long allowedFrom;
    private OptionalLong busySince = OptionalLong.empty();

    Pace(Timing timing, long nanoTime) {
        this.interval = timing.interval();
        this.allowedFrom = nanoTime;
    }

    /** Returns how long the scan must wait. It starts over at most once an interval. */
    long untilStep(Place place, long nanoTime) {
        Long start = began.get(place.scan());
        long due = place.cursor().isPresent() || start == null ? 0 : start + interval - nanoTime;
        long allowed = place.credit() > 0 ? 0 : allowedFrom - nanoTime;
        return Math.max(0, Math.max(due, allowed));
    }

    void starts(String scan, long nanoTime) {
        began.put(scan, nanoTime);
    }

    /** Returns the place with what is left of its credit after a step. */
    Place pay(Place place, long reads, long removed, long nanoTime) {
        long credit = place.credit() + removed * READS_PER_REMOVAL - reads;
        if (credit < 0) {
            allowedFrom = nanoTime + Math.max(0, allowedFrom - nanoTime) - credit * (interval / READS_PER_INTERVAL);
        }
        return place.withCredit(Math.max(0, credit));
    }

    /** Returns how long to rest after work that took this long. It is less once the work has lasted an interval. */
    long restAfter(long took, long nanoTime) {
        return intervalsBusy(nanoTime) == 0 ? RESTS_WHILE_KEEPING_UP * took : took;
    }

    /** Returns how many records to take at once: one, and twice as many for each further interval that the work lasts. */
    int width(long nanoTime) {
        return 1 << Math.min(MOST_DOUBLINGS, Math.max(0, intervalsBusy(nanoTime) - 1));
    }

    private long intervalsBusy(long nanoTime) {
        busySince = OptionalLong.of(busySince.orElse(nanoTime));
        return (nanoTime - busySince.getAsLong()) / interval;
    }

    void rests() {
        busySince = OptionalLong.empty();
    }
}
