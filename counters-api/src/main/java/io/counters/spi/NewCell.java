package io.counters.spi;

import java.security.SecureRandom;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * A cell to be created. It has no epoch yet: each request draws its own, so that one which arrives late, after a
 * removal, cannot bring back an incarnation that other clients remember.
 *
 * @param key where to store it
 * @param value its first value
 * @param attributes its first attributes
 * @param createdAt the time of creation
 * @param expiresAt its expiry, if any
 */
public record NewCell(
        String key, long value, Map<String, String> attributes, Instant createdAt, Optional<Instant> expiresAt) {
    private static final SecureRandom EPOCHS = new SecureRandom();

    /** Returns the cell to store, with a fresh random epoch, which is never negative. */
    public Cell withNewEpoch() {
        return new Cell(key, EPOCHS.nextLong() >>> 1, value, attributes, createdAt, createdAt, expiresAt);
    }
}
