package io.counters.core.sharded;

import io.counters.CounterStatus;
import io.counters.core.store.Keys;
import io.counters.spi.Cell;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a copy and a sweep need to know of a sharded counter's cells. Each method rejects a head that is damaged. */
public final class ShardedRecords {
    private ShardedRecords() {}

    /** Returns the keys of the shards that count, by index. */
    public static List<String> shardKeys(Keys keys, Cell head) {
        return Head.of(head).shardKeys(keys, Keys.address(head).name());
    }

    /** Returns whether a reset or a deletion is under way, or was abandoned. */
    public static boolean isClearing(Cell head) {
        return Head.of(head).isClearing();
    }

    /** Returns whether the shard is of the head's generation, and that generation is not over. */
    public static boolean counts(Cell shard, Cell head) {
        return Head.of(head).owns(shard) && !isClearing(head);
    }

    public static boolean isBeingDeleted(Cell head) {
        return Head.of(head).status() == CounterStatus.DELETING;
    }

    /** Returns the attribute that starts a deletion, for one who goes on to remove the shards. */
    public static Map<String, String> deleting() {
        return Map.of(Head.STATUS, CounterStatus.DELETING.name());
    }

    /** Returns the head as a reset that is under way will leave it. Any client may finish that at any moment. */
    public static Cell afterAnyReset(Cell cell) {
        Head head = Head.of(cell);
        if (head.status() != CounterStatus.RESETTING) {
            return cell;
        }
        Map<String, String> attributes = new HashMap<>(cell.attributes());
        attributes.putAll(head.nextGeneration());
        return new Cell(
                cell.key(),
                cell.epoch(),
                cell.value(),
                attributes,
                cell.createdAt(),
                cell.updatedAt(),
                cell.expiresAt());
    }
}
