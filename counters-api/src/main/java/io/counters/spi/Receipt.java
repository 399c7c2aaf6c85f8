package io.counters.spi;

import java.util.OptionalLong;

/**
 * What a cell remembers of one writer's latest change.
 *
 * @param sequence that change's sequence
 * @param before the value before it applied, or empty if a fence voided it
 */
public record Receipt(long sequence, OptionalLong before) {
    /** Returns the answer to any copy of that change. */
    public Outcome outcome() {
        return before.isPresent() ? new Outcome.Applied(before.getAsLong()) : new Outcome.Voided();
    }
}
