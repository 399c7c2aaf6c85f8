package io.counters.spi;

import java.time.Instant;

/**
 * One atomic step on one incarnation of a cell. It is sent once, but may arrive late, even after its fence.
 *
 * @param key the cell's key
 * @param epoch the incarnation that it is meant for
 * @param writer the sending client: random, and never negative
 * @param sequence rises with each new change of this writer; close to the time in microseconds since 1970, so that
 *     the receipts of different writers can be pruned oldest first
 * @param time the writer's clock, against which expiry is judged
 * @param condition what must hold
 * @param effect what happens then
 * @param fence whether this only uses the sequence up; see {@link #asFence()}
 */
public record Change(
        String key,
        long epoch,
        long writer,
        long sequence,
        Instant time,
        Condition condition,
        Effect effect,
        boolean fence) {
    /**
     * Returns the step that makes sure that a copy of this change, still on its way, never applies. Unless there is a
     * receipt already, it stores a void one and touches nothing else, even if the cell has expired.
     */
    public Change asFence() {
        return new Change(key, epoch, writer, sequence, time, Condition.NONE, Effect.NONE, true);
    }
}
