package io.counters.core.cleanup;

import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * How long background clean-up leaves a record after it has expired or been orphaned. Nothing stored says when a record
 * was orphaned, so that counts from when this client first saw it so. Thread-safe.
 */
final class Margin {
    private static final int MOST_SIGHTINGS = 20_000;
    private static final int MARGINS_REMEMBERED = 8;

    private record Incarnation(String key, long epoch) {}

    private final Duration length;
    private final Map<Incarnation, Long> firstSeen = new LinkedHashMap<>();

    /** Those that have waited, which leaves room for new sightings. A store asks again for each mark. */
    private final Set<Incarnation> ripe = new LinkedHashSet<>();

    Margin(Duration length) {
        this.length = length;
    }

    long nanos() {
        return length.toNanos();
    }

    /** Returns the time by which a record must have expired. Stores keep no time before 1970. */
    Instant before(Instant now) {
        Instant time = now.minus(length);
        return time.isBefore(Instant.EPOCH) ? Instant.EPOCH : time;
    }

    /** Notes that this incarnation is an orphan, and returns whether it was one a margin ago too. */
    synchronized boolean hasStayedOrphaned(String key, long epoch, long nanoTime) {
        Incarnation orphan = new Incarnation(key, epoch);
        if (ripe.contains(orphan)) {
            return true;
        }
        Long seen = firstSeen.get(orphan);
        if (seen == null) {
            forgetOld(nanoTime);
            // When it is full, the earlier ones stay, or none would ever be seen twice.
            if (firstSeen.size() < MOST_SIGHTINGS) {
                firstSeen.put(orphan, nanoTime);
            }
            seen = nanoTime;
        }
        if (nanoTime - seen < nanos()) {
            return false;
        }
        firstSeen.remove(orphan);
        ripe.add(orphan);
        if (ripe.size() > MOST_SIGHTINGS) {
            ripe.remove(ripe.iterator().next());
        }
        return true;
    }

    private void forgetOld(long nanoTime) {
        Iterator<Long> oldestFirst = firstSeen.values().iterator();
        while (oldestFirst.hasNext() && nanoTime - oldestFirst.next() > MARGINS_REMEMBERED * nanos()) {
            oldestFirst.remove();
        }
    }
}
