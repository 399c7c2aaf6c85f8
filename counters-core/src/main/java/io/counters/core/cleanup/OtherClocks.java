package io.counters.core.cleanup;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * What this client has lately seen of other clients' clocks. A stamp was written before it was seen, so its time plus the
 * time elapsed since is never later than its writer's clock. "Lately" is counted in time spent watching, so that an
 * outage makes it forget nobody. Thread-safe.
 */
final class OtherClocks {
    private record Reading(Instant time, long nanoTime, long watched) {}

    private final Timing timing;
    private final Map<String, Reading> byClient = new HashMap<>();
    private OptionalLong lastLook = OptionalLong.empty();
    private long watched;

    OtherClocks(Timing timing) {
        this.timing = timing;
    }

    /** Notes a look that has just ended, and the stamps that others have renewed since the one before. */
    synchronized void looked(List<Stamp> renewed, long nanoTime) {
        watched += Math.min(timing.lease(), nanoTime - lastLook.orElse(nanoTime));
        lastLook = OptionalLong.of(nanoTime);
        renewed.forEach(stamp -> byClient.put(stamp.client(), new Reading(stamp.time(), nanoTime, watched)));
        byClient.values().removeIf(reading -> watched - reading.watched() > timing.stampLife());
    }

    synchronized void lookFailed() {
        lastLook = OptionalLong.empty();
    }

    /** Returns whether any other client that takes part has had the time to show its clock. */
    synchronized boolean haveHadTimeToShow() {
        return watched >= timing.lease();
    }

    /** Returns this client's time, or else the latest that any other is known to have reached, if that is earlier. */
    synchronized Instant now(Instant own, long nanoTime) {
        return times(nanoTime)
                .max(Comparator.naturalOrder())
                .filter(own::isAfter)
                .orElse(own);
    }

    /** Returns whether two or more others are known, and all are more than an interval ahead of this client. */
    synchronized boolean areAllAheadOf(Instant own, long nanoTime) {
        return byClient.size() >= 2 && times(nanoTime).allMatch(own.plusNanos(timing.interval())::isBefore);
    }

    private Stream<Instant> times(long nanoTime) {
        return byClient.values().stream().map(reading -> reading.time().plusNanos(nanoTime - reading.nanoTime()));
    }
}
