package io.counters.core.latch;

import io.counters.LatchDescription;
import io.counters.LatchLevel;
import io.counters.core.store.Keys;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A latch at one time. */
record Description(
        String name,
        LatchLevel level,
        boolean isUpDown,
        long initialCount,
        long count,
        Map<String, Long> countPerSite,
        Instant createdAt,
        Instant lastProgressAt,
        Optional<Instant> expiresAt,
        Optional<String> abortReason)
        implements LatchDescription {
    static Description of(
            Latch latch, long count, Map<String, Long> perSite, Instant lastWrite, Optional<String> abortReason) {
        Definition definition = latch.definition();
        return new Description(
                Keys.address(latch.head()).name(),
                definition.level(),
                definition.upDown(),
                definition.count(),
                count,
                Collections.unmodifiableMap(new TreeMap<>(perSite)),
                latch.head().createdAt(),
                lastWrite,
                definition.lifetime().map(lastWrite::plus),
                abortReason);
    }
}
