package io.counters.core.sharded;

import io.counters.CounterStatus;
import io.counters.ShardedCounterOptions;
import io.counters.core.call.Call;
import io.counters.core.write.Engine;
import io.counters.core.write.KeyedAdd;
import io.counters.spi.Cell;
import io.counters.spi.Effect;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.StoreTransaction;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One add within the application's transaction, on the calling thread. */
record JoinedAdd(
        Engine engine,
        Routes routes,
        StoreTransaction transaction,
        Call call,
        ShardedCounterOptions options,
        Instant now) {

    /** Returns false if the key was counted before. */
    boolean add(long delta, @Nullable KeyedAdd keyed) {
        Optional<Cell> open = openShard(keyed);
        if (open.isPresent()) {
            return addTo(open.get(), delta, keyed);
        }
        // With the head in the transaction, a new shard needs none of the care that opening one takes outside.
        Cell headCell = liveHead();
        Head head = Head.of(headCell);
        routes.requireAvailable(call, head);
        int index = index(head, keyed);
        boolean counted = addTo(transaction.readOrCreate(Shard.blank(shardKey(head, index), head, now)), delta, keyed);
        if (index >= head.opened()) {
            write(headCell, 0, Map.ofEntries(head.covering(index)));
        }
        return counted;
    }

    /**
     * Takes a shard that exists and leaves the head free, so that transactions on other shards need not wait. The head
     * is seen again once the shard is held: if it is still available then, whoever closes it must get past this shard.
     */
    private Optional<Cell> openShard(@Nullable KeyedAdd keyed) {
        return availableHead()
                .filter(head -> index(head, keyed) < head.opened())
                .flatMap(head -> transaction
                        .read(shardKey(head, index(head, keyed)))
                        .filter(shard -> availableHead().filter(head::continues).isPresent()));
    }

    private Optional<Head> availableHead() {
        return transaction
                .peek(headKey())
                .map(Head::of)
                .filter(head -> head.status() == CounterStatus.AVAILABLE && !head.hasExpired(now));
    }

    /**
     * A new head replaces an expired one in the same commit. The old shards are sealed, and left to clean-up. So are the
     * absent ones, which a client with a slower clock could open until the commit, and go on adding to after it.
     */
    private Cell liveHead() {
        NewCell blank = Head.blank(headKey(), options, now);
        Cell stored = transaction.readOrCreate(blank);
        Head old = Head.of(stored);
        if (!old.hasExpired(now)) {
            return stored;
        }
        for (String key : old.shardKeys(engine.keys(), call.subject().name())) {
            write(transaction.readOrCreate(Shard.blank(key, old, now)), 0, Shard.sealed(old.term() + 1));
        }
        return blank.withNewEpoch();
    }

    private boolean addTo(Cell shard, long delta, @Nullable KeyedAdd keyed) {
        if (keyed != null && keyed.isRepeat(markedDelta(shard, keyed.key()), call)) {
            return false;
        }
        if (delta > 0 ? shard.value() > Long.MAX_VALUE - delta : shard.value() < Long.MIN_VALUE - delta) {
            throw Shard.overflow(call, delta);
        }
        write(shard, delta, Map.of());
        if (keyed != null) {
            Optional<Instant> expiry = Optional.of(now.plus(keyed.retention()));
            transaction.writeMark(shard, new Mark(keyed.key(), delta, OptionalLong.empty(), expiry));
        }
        return true;
    }

    private OptionalLong markedDelta(Cell shard, String key) {
        return transaction.readMark(shard, key).stream()
                .filter(mark -> !mark.isExpired(now))
                .mapToLong(Mark::delta)
                .findAny();
    }

    private void write(Cell cell, long delta, Map<String, String> attributes) {
        Map<String, String> stamped = new HashMap<>(attributes);
        stamped.putAll(engine.site().stampFor(cell.key()));
        transaction.write(new Effect(false, delta, stamped, List.of(), Optional.empty()).applyTo(cell, now));
    }

    private int index(Head head, @Nullable KeyedAdd keyed) {
        return keyed == null ? Math.floorMod(transaction.affinity(), head.shards()) : head.shardOf(keyed.key());
    }

    private String headKey() {
        return Head.key(engine.keys(), call.subject().name());
    }

    private String shardKey(Head head, int index) {
        return head.shardKey(engine.keys(), call.subject().name(), index);
    }
}
