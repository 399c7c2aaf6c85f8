package io.counters.spi;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * The stored unit: one number that changes atomically with its attributes and marks.
 *
 * @param key where it is stored
 * @param epoch random and never changed; it tells this incarnation from any other under the same key
 * @param value the number; an operator may edit it in the store's own tools
 * @param attributes a few non-empty texts, under short ASCII names
 * @param createdAt when it was created
 * @param updatedAt the latest time among its creation and its applied changes
 * @param expiresAt when it stops taking changes and may be removed, if ever
 */
public record Cell(
        String key,
        long epoch,
        long value,
        Map<String, String> attributes,
        Instant createdAt,
        Instant updatedAt,
        Optional<Instant> expiresAt) {
    /** Copies the attributes. */
    public Cell {
        attributes = Map.copyOf(attributes);
    }

    /** Returns the attribute, or the empty text if the cell has none of this name. */
    public String attribute(String name) {
        return attributes.getOrDefault(name, "");
    }

    /** Returns whether the expiry is at or before {@code now}. */
    public boolean isExpired(Instant now) {
        return expiresAt.isPresent() && !expiresAt.get().isAfter(now);
    }

    /** Returns this cell with another value. */
    public Cell withValue(long value) {
        return new Cell(key, epoch, value, attributes, createdAt, updatedAt, expiresAt);
    }
}
