package io.counters.spi;

import java.util.Optional;

/**
 * One step of {@link Store#reclaim}.
 *
 * @param removed how many marks and leftover records it removed
 * @param next the cursor of the next step, or empty at the end
 */
public record Reclaimed(long removed, Optional<String> next) {}
