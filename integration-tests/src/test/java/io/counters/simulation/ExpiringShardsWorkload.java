package io.counters.simulation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.counters.CounterKind;
import io.counters.ShardedCounterOptions;
import io.counters.history.Action;
import io.counters.history.Invocation;
import io.counters.history.Operation;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A sharded counter that expires again and again, by clocks that differ. Each add is a bit, so a sum names its adds. */
final class ExpiringShardsWorkload implements CounterWorkload {
    private static final String NAME = "expiring";

    private final World world;
    private final Dice dice;
    private final boolean administered;
    private final ShardedCalls calls;
    private int adds;

    ExpiringShardsWorkload(World world) {
        this.world = world;
        dice = world.dice;
        administered = dice.oneIn(2);
        calls = new ShardedCalls(
                world,
                NAME,
                ShardedCounterOptions.defaults()
                        .withShards(dice.between(1, 3))
                        .withMaxShards(3)
                        .withCacheMaxAge(Duration.ofMillis(dice.between(10, 150)))
                        .withExpireAfterCreate(Duration.ofMillis(dice.between(30, 400))));
        if (dice.oneIn(2)) {
            world.sharedCache = Optional.of(new SharedCache(world));
        }
    }

    @Override
    public long firstSkew() {
        return dice.oneIn(2) ? MILLISECONDS.toNanos(dice.between(-200, 200)) : 0;
    }

    @Override
    public void step(Node node) {
        switch (dice.between(0, administered ? 14 : 11)) {
            case 0, 1 -> calls.sum(node);
            case 2, 3 -> sumThenAddElsewhere(node);
            case 4 -> calls.cachedSum(node);
            case 5, 6, 7 -> calls.add(node, nextBit());
            case 8 -> calls.addAsync(node, nextBit());
            case 9, 10 -> calls.addKeyed(node, nextBit(), "key-" + adds);
            case 11 -> look(node);
            case 12 -> calls.resize(node, dice.between(1, 3));
            case 13 -> calls.setReadOnly(node, dice.oneIn(2));
            default -> calls.clear(node, dice.oneIn(3));
        }
    }

    /** If the sum has found the counter expired, the add meets shards that are still there. */
    private void sumThenAddElsewhere(Node node) {
        calls.sum(node);
        long bit = nextBit();
        world.openNodes().stream()
                .filter(other -> other.site.equals(node.site) && !other.equals(node))
                .findFirst()
                .ifPresent(other -> other.callers.start(0, () -> calls.add(other, bit)));
    }

    private void look(Node node) {
        switch (dice.between(0, 3)) {
            case 0 -> node.attempt("describe", () -> node.counters.admin().describe(CounterKind.SHARDED_COUNTER, NAME));
            case 1 -> node.attempt("status", () -> calls.handle(node).status());
            default -> node.sweep();
        }
    }

    private long nextBit() {
        return 1L << adds++;
    }

    @Override
    public void finish(Node node) {
        calls.finish(node, nextBit());
    }

    @Override
    public void readReplica(Node node) {
        calls.readReplica(node);
    }

    /** A replica reads an expired counter as absent, while it lives on for the writers whose clocks are slower. */
    @Override
    public void finishAtReplica(Node node) {}

    /** To the history an expiry is a deletion, from the head's saying so until its removal. */
    @Override
    public void completeHistory() {
        calls.completeHistory();
        List<Write> writes = calls.headWrites();
        for (Write expiry : writes.stream().filter(ExpiryRules::isExpiry).toList()) {
            long removed = writes.stream()
                    .filter(write -> write.removes() && write.tick() > expiry.tick())
                    .mapToLong(Write::tick)
                    .findFirst()
                    .orElse(Operation.NEVER);
            world.happened(Invocation.of(Action.RESET, NAME, 1), expiry.tick(), removed);
        }
    }

    @Override
    public void check() {
        calls.check();
        new ExpiryRules(world, NAME, calls.headWrites()).check();
    }
}
