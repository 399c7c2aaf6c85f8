package io.counters.spi;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What an applied change does.
 *
 * @param assigns whether {@code amount} replaces the value, rather than being added to it
 * @param amount the new value, or a delta that overflows no value in the condition's range
 * @param attributes attributes to write, none of them empty; the cell keeps its others
 * @param marks marks to write, each result given as an offset from the value before the change
 * @param expiresAt a new expiry, which replaces only an earlier one or none
 */
public record Effect(
        boolean assigns, long amount, Map<String, String> attributes, List<Mark> marks, Optional<Instant> expiresAt) {
    /** Does nothing. */
    public static final Effect NONE = new Effect(false, 0, Map.of(), List.of(), Optional.empty());

    /** Returns the cell as this effect leaves it at {@code time}. */
    public Cell applyTo(Cell cell, Instant time) {
        Map<String, String> merged = cell.attributes();
        if (!attributes.isEmpty()) {
            merged = new HashMap<>(merged);
            merged.putAll(attributes);
        }
        return new Cell(
                cell.key(),
                cell.epoch(),
                assigns ? amount : cell.value() + amount,
                merged,
                cell.createdAt(),
                later(cell.updatedAt(), time),
                expiresAt.map(at -> later(at, cell.expiresAt().orElse(at))).or(cell::expiresAt));
    }

    /** Returns the marks to store, given the value before the change. Offsets wrap as {@code long} sums do. */
    public List<Mark> marksFrom(long before) {
        return marks.stream().map(mark -> mark.shiftedBy(before)).toList();
    }

    private static Instant later(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }
}
