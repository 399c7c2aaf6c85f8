package io.counters.core.store;

import io.counters.spi.Cell;
import io.counters.spi.Condition;
import io.counters.spi.Effect;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * When a cell may be removed for its expiry. A removal checks only the epoch, and a writer with a slower clock may
 * extend a latch or a quota just after it was read as expired. So the expiry that was seen is first written into the
 * cell, which every extension is conditional on. If a later read finds that it is still the cell's expiry, it can no
 * longer move.
 */
public final class Expiry {
    /** Holds the expiry that a client saw pass. It means nothing once the cell has a later one. */
    public static final String ATTRIBUTE = "expired";

    private Expiry() {}

    /** Returns whether the cell has expired by this clock, or by another client's that has said so. */
    public static boolean hasPassed(Cell cell, Instant now) {
        return cell.isExpired(now) || isDeclared(cell);
    }

    /**
     * Returns whether whoever reads the cell is to remove it. A sharded counter's cells must go in a certain order, so
     * they stay readable and writable past their expiry, until their primitive removes them.
     */
    public static boolean isRemovedOnSight(Cell cell, Instant now) {
        return hasPassed(cell, now) && !Keys.Kind.SHARDED.includes(cell.key()) && !Keys.Kind.SHARD.includes(cell.key());
    }

    /** Returns the time to put on a change: now, or else the last moment at which the cell took changes. */
    public static Instant timeOfChange(Cell cell, Instant now) {
        return cell.isExpired(now) ? cell.expiresAt().orElseThrow().minusMillis(1) : now;
    }

    /** Returns whether the cell's expiry can no longer move. */
    public static boolean isFinal(Cell cell) {
        boolean moves = Keys.Kind.LATCH.includes(cell.key()) || Keys.Kind.QUOTA.includes(cell.key());
        return !moves || isDeclared(cell);
    }

    private static boolean isDeclared(Cell cell) {
        String declared = cell.attribute(ATTRIBUTE);
        return !declared.isEmpty() && cell.expiresAt().isPresent() && declared.equals(text(cell));
    }

    /** Returns the condition of a declaration, which keeps a late one from replacing a newer one. */
    public static Condition undeclared(Cell cell) {
        return new Condition(Long.MIN_VALUE, Long.MAX_VALUE, Map.of(ATTRIBUTE, cell.attribute(ATTRIBUTE)), Set.of());
    }

    public static Effect declaration(Cell cell) {
        return new Effect(false, 0, Map.of(ATTRIBUTE, text(cell)), List.of(), Optional.empty());
    }

    /** Returns the time to put on a declaration: one at which the cell took changes, and that shows as no progress. */
    public static Instant backdated(Cell cell) {
        Instant lastMoment = cell.expiresAt().orElseThrow().minusMillis(1);
        return cell.updatedAt().isBefore(lastMoment) ? cell.updatedAt() : lastMoment;
    }

    private static String text(Cell cell) {
        return cell.expiresAt().orElseThrow().toString();
    }
}
