package io.counters.core.latch;

import io.counters.LatchLevel;
import io.counters.core.latch.Parts.Role;
import io.counters.core.store.Keys;
import io.counters.spi.Cell;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a copy needs to know of a latch's cells. Each method rejects a head that is damaged. */
public final class LatchRecords {
    private LatchRecords() {}

    /** Returns the keys that the latch may have besides its head's, in an order that its definition fixes. */
    public static List<String> partKeys(Keys keys, Cell head, LatchLevel level) {
        Definition definition = Definition.of(head, level);
        if (level == LatchLevel.DC) {
            return definition.shards() > 1 ? Shards.keys(keys, head, definition) : List.of();
        }
        return definition.sites().stream()
                .flatMap(site -> Arrays.stream(Role.values()).map(role -> Parts.key(keys, head, role, site)))
                .toList();
    }

    /** Returns whether these are the cells of a sharded latch that has expired or was deleted. */
    public static boolean isShardedAndOver(Cell head, Collection<Cell> shards, Instant now) {
        return Definition.isSharded(head)
                && new Shards(Definition.of(head, LatchLevel.DC), head, List.copyOf(shards)).isOver(now);
    }

    /** Returns whether the XDC latch with these cells has expired. */
    public static boolean isExpired(Keys keys, Cell head, Collection<Cell> parts, Instant now) {
        Map<String, Cell> cells = new HashMap<>(Map.of(head.key(), head));
        parts.forEach(part -> cells.put(part.key(), part));
        return new Parts(keys, head, Definition.of(head, LatchLevel.XDC), cells).isExpired(now);
    }
}
