package io.counters.spi;

import java.time.Instant;
import java.util.Map;
import java.util.Set;

/**
 * What must hold for a change to apply. Bounds, overflow, compare-and-set and a latch's floor are all ranges.
 *
 * @param low the least value allowed before the change
 * @param high the greatest value allowed before the change
 * @param attributes attributes that must have exactly these texts; the empty text stands for an absent one
 * @param absentMarks marks that must be absent or expired; they include every mark that the change writes
 */
public record Condition(long low, long high, Map<String, String> attributes, Set<String> absentMarks) {
    /** Asks for nothing. */
    public static final Condition NONE = new Condition(Long.MIN_VALUE, Long.MAX_VALUE, Map.of(), Set.of());

    /** Returns whether the cell is unexpired at {@code now} and meets this condition. */
    public boolean holds(Snapshot found, Instant now) {
        Cell cell = found.cell();
        return !cell.isExpired(now)
                && cell.value() >= low
                && cell.value() <= high
                && attributes.entrySet().stream().allMatch(e -> e.getValue().equals(cell.attribute(e.getKey())))
                && found.marks().values().stream().allMatch(m -> m.isExpired(now) || !absentMarks.contains(m.name()));
    }
}
