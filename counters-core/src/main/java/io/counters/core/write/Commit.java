package io.counters.core.write;

import java.time.Instant;

/**
 * An applied batch.
 *
 * @param value the cell's value after it
 * @param time a time no later than when the cell had that value
 * @param nanos how long it took, retries included
 * @param contended whether another client wrote the cell while it was under way, or just before
 */
public record Commit(long value, Instant time, long nanos, boolean contended) {}
