package io.counters.core.latch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.core.store.Keys;
import io.counters.spi.Cell;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.zip.CRC32;

/**
 * The cells of a sharded latch as they were read. A shard's value is the number of its reports, and only rises. So
 * however the reads were spread in time, and whatever shard is missing, their sum is never more than has been reported.
 *
 * @param cells the shards that exist
 */
record Shards(Definition definition, Cell head, List<Cell> cells) {
    /** The head's attribute that says that the latch has expired or was deleted, and its cells are being removed. */
    static final String ENDED = "ended";

    /** Picks the shards out of a read. */
    static Shards in(Map<String, Cell> read, List<String> shardKeys, Definition definition, Cell head) {
        return new Shards(
                definition,
                head,
                shardKeys.stream().filter(read::containsKey).map(read::get).toList());
    }

    static List<String> keys(Keys keys, Cell head, Definition definition) {
        return IntStream.range(0, definition.shards())
                .mapToObj(index -> key(keys, head, definition, index))
                .toList();
    }

    static String key(Keys keys, Cell head, Definition definition, int index) {
        String part = Long.toHexString(head.epoch()) + "." + index + "." + definition.home();
        return keys.of(Keys.Kind.LATCH_SHARD, part, Keys.address(head).name());
    }

    /** Returns a task's shard. This is part of the stored format. */
    static int indexOf(String task, int shards) {
        CRC32 hash = new CRC32();
        hash.update(task.getBytes(UTF_8));
        return (int) (hash.getValue() % shards);
    }

    long count() {
        long left = definition.count();
        for (Cell shard : cells) {
            left = Math.max(0, left - Math.max(0, shard.value()));
        }
        return left;
    }

    /** Returns the value of the shard with this key. */
    long valueOf(String key) {
        return cells.stream()
                .filter(shard -> shard.key().equals(key))
                .mapToLong(Cell::value)
                .sum();
    }

    boolean areAllThere() {
        return cells.size() == definition.shards();
    }

    /** Returns the reason for an abort, unless the last count-down got in first. It is final once all gates are shut. */
    Optional<String> abortReason() {
        return Latch.abortReason(head).filter(reason -> count() > 0);
    }

    /** Closing a gate is a write too, so only an open shard's last write is a report. */
    Instant lastReport() {
        return latestWrite(ShardGate::isOpen, head.createdAt());
    }

    /** A shard that an abort has closed counts too, since its last report may be dated later than the abort. */
    Instant lastWrite() {
        return latestWrite(
                shard -> ShardGate.isOpen(shard) || (ShardGate.isAborted(shard) && shard.value() > 0),
                head.updatedAt());
    }

    private Instant latestWrite(Predicate<Cell> counts, Instant atLeast) {
        return cells.stream()
                .filter(counts)
                .map(Cell::updatedAt)
                .reduce(atLeast, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }

    boolean hasEnded() {
        return !head.attribute(ENDED).isEmpty();
    }

    /** Returns whether it has expired or was deleted. With shards left out, false is still sure. */
    boolean isOver(Instant now) {
        return hasEnded() || definition.hasExpired(lastWrite(), now);
    }

    /** Returns whether this read alone says how the latch stands, with no ending to see through first. */
    boolean areSettled(Instant now) {
        return !isOver(now) && abortReason().isEmpty();
    }
}
