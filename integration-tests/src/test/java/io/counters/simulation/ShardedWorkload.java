package io.counters.simulation;

import io.counters.CounterStatus;
import io.counters.CountersAdmin;
import io.counters.ShardedCounter;
import io.counters.ShardedCounterOptions;
import io.counters.history.Action;
import io.counters.history.Ending;
import io.counters.history.Invocation;
import io.counters.history.Violation;
import java.util.OptionalLong;

/** Adds and sums under resizing. The counter has either idempotency keys, or resets and deletions, which forget keys. */
final class ShardedWorkload implements Workload {
    private static final String NAME = "sharded";

    private final World world;
    private final Dice dice;
    private final boolean mortal;
    private final ShardedCounterOptions options;

    ShardedWorkload(World world) {
        this.world = world;
        dice = world.dice;
        mortal = dice.oneIn(2);
        options =
                ShardedCounterOptions.defaults().withShards(dice.between(1, 2)).withMaxShards(4);
    }

    @Override
    public void step(Node node) {
        ShardedCounter counter = node.counters.shardedCounter(NAME, options);
        long delta = dice.oneIn(8) ? -1 : dice.between(1, 3);
        Invocation add = Invocation.of(Action.SHARDED_ADD, NAME, delta);
        switch (dice.between(0, 11)) {
            case 0, 1, 2 -> sum(node);
            case 3, 4, 5 -> node.run(add, () -> counter.add(delta));
            case 6, 7 -> node.start(add, () -> counter.addAsync(delta), nothing -> 0);
            case 8 -> node.attempt(() -> counter.resize(dice.between(1, 4)));
            default -> {
                if (mortal) {
                    administer(node);
                } else {
                    int amount = dice.between(1, 5);
                    String key = "key-" + amount;
                    node.call(
                            Invocation.of(Action.SHARDED_ADD, NAME, amount).withKey(key),
                            () -> OptionalLong.of(counter.add(amount, key) ? 1 : 0));
                }
            }
        }
    }

    private void administer(Node node) {
        CountersAdmin admin = node.counters.admin();
        Invocation reset = Invocation.of(Action.RESET, NAME);
        switch (dice.between(0, 11)) {
            case 0, 1 -> node.start(reset, () -> admin.resetShardedCounter(NAME), nothing -> 0);
            case 2 -> node.start(reset, () -> admin.deleteShardedCounter(NAME), nothing -> 0);
            case 3 -> node.attempt(admin::sweep);
            case 4, 5 -> node.attempt(() -> admin.setReadOnly(NAME, dice.oneIn(3)));
            default -> sum(node);
        }
    }

    @Override
    public void finish(Node node) {
        ShardedCounter counter = node.counters.shardedCounter(NAME, options);
        // Asking for the status also takes up a reset that a crashed client left.
        if (counter.status() != CounterStatus.AVAILABLE) {
            world.timeline.sleep(Node.TIMEOUT.toNanos());
            node.attempt(() -> node.counters.admin().setReadOnly(NAME, false));
            if (counter.status() != CounterStatus.AVAILABLE) {
                throw new Violation("The counter stays " + counter.status());
            }
        }
        Workload.mustSucceed(node.run(Invocation.of(Action.SHARDED_ADD, NAME, 1), counter::increment));
        Workload.mustSucceed(sum(node));
    }

    private Ending sum(Node node) {
        return node.call(
                Invocation.of(Action.SUM, NAME),
                () -> OptionalLong.of(
                        node.counters.shardedCounter(NAME, options).sum()));
    }
}
