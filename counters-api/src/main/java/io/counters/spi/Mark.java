package io.counters.spi;

import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * An idempotency key, a task or a step of a hold, recorded with one incarnation of a cell. A cell may have millions. A
 * mark never changes; once it has expired it counts as absent, and can be written anew.
 *
 * @param name unique within the cell
 * @param delta what the marked call added
 * @param result what the marked call returned, if a repeat needs it
 * @param expiresAt when it is forgotten, if ever
 */
public record Mark(String name, long delta, OptionalLong result, Optional<Instant> expiresAt) {
    /** Returns whether the expiry is at or before {@code now}. */
    public boolean isExpired(Instant now) {
        return expiresAt.isPresent() && !expiresAt.get().isAfter(now);
    }

    /** Returns this mark with its result, if it has one, moved by {@code offset}. It wraps as {@code long} sums do. */
    public Mark shiftedBy(long offset) {
        return result.isEmpty() ? this : new Mark(name, delta, OptionalLong.of(result.getAsLong() + offset), expiresAt);
    }
}
