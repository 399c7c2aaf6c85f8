package io.counters.simulation;

import io.counters.core.store.Keys;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Notes the rare paths that show in one store's requests and answers. */
final class StorePaths {
    private static final String SHARDS = World.KEYS.prefix(Keys.Kind.SHARD);

    private final World world;
    private final Records records;
    private final Set<NewCell> creations = Collections.newSetFromMap(new IdentityHashMap<>());

    StorePaths(World world, Records records) {
        this.world = world;
        this.records = records;
    }

    void creating(NewCell blank, boolean absent) {
        world.reachedIf(!creations.add(blank) && absent, RarePath.CREATE_REPEATED_AFTER_REMOVAL);
    }

    void answered(Change change, Cell stored, Outcome outcome) {
        boolean refused = outcome instanceof Outcome.Refused;
        world.reachedIf(outcome instanceof Outcome.Voided && !change.fence(), RarePath.CHANGE_AFTER_ITS_FENCE);
        world.reachedIf(outcome instanceof Outcome.Forgotten && change.fence(), RarePath.RECEIPT_FORGOTTEN);
        world.reachedIf(outcome instanceof Outcome.Gone, RarePath.CHANGE_FOR_EARLIER_INCARNATION);
        world.reachedIf(refused && !stored.attribute("sealed").isEmpty(), RarePath.ADD_MEETS_SEALED_SHARD);
        world.reachedIf(
                refused && !stored.attribute("expired").isEmpty(),
                Keys.Kind.QUOTA.includes(stored.key())
                        ? RarePath.GRANT_MEETS_EXPIRY_MARK
                        : RarePath.COUNT_MEETS_EXPIRY_MARK);
        world.reachedIf(refused && !stored.attribute("gate").matches("|open"), RarePath.COUNT_MEETS_SHUT_GATE);
        if (change.effect().attributes().containsKey("opened")) {
            List<Write> writes = world.writesOf(change.key());
            Write last = writes.get(writes.size() - 1);
            boolean resized =
                    last.before().filter(head -> head.value() != stored.value()).isPresent();
            world.reachedIf(resized && last.writer() != change.writer(), RarePath.OPENING_FOLLOWS_OTHERS_RESIZE);
        }
    }

    void shown(Cell cell) {
        if (!records.wasWrittenHere(cell)) {
            world.reachedIf(ShardedCalls.isClearing(cell), RarePath.REPLICA_SHOWS_UNFINISHED_RESET);
            world.reachedIf(cell.isExpired(world.now()), RarePath.REPLICA_SHOWS_EXPIRED_CELL);
            world.reachedIf(
                    cell.key().startsWith(SHARDS)
                            && records.cell(World.KEYS.of(
                                            Keys.Kind.SHARDED,
                                            Keys.address(cell).name()))
                                    .isEmpty(),
                    RarePath.REPLICA_SHOWS_SHARD_WITHOUT_HEAD);
        }
    }
}
