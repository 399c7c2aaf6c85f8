package io.counters.simulation;

import io.counters.ShardedCounterOptions;
import java.time.Duration;
import java.util.Optional;

/**
 * Adds, sums and sweeps under resizing. The counter has either idempotency keys, or resets and deletions, which forget
 * keys.
 */
final class ShardedWorkload implements CounterWorkload {
    private final Dice dice;
    private final boolean mortal;
    /** Only lasting contention makes a client move or grow the shards. */
    private final boolean crowded;

    private final ShardedCalls calls;

    ShardedWorkload(World world) {
        dice = world.dice;
        mortal = dice.oneIn(2);
        crowded = dice.oneIn(8);
        calls = new ShardedCalls(
                world,
                "sharded",
                ShardedCounterOptions.defaults()
                        .withShards(crowded ? 1 : dice.between(1, 2))
                        .withMaxShards(4)
                        .withCacheMaxAge(Duration.ofMillis(dice.between(10, 150))));
        if (dice.oneIn(2)) {
            world.sharedCache = Optional.of(new SharedCache(world));
        }
    }

    @Override
    public void step(Node node) {
        long delta = dice.oneIn(8) ? -1 : dice.between(1, 3);
        switch (dice.between(0, 13)) {
            case 0, 1 -> calls.sum(node);
            case 2, 3 -> calls.cachedSum(node);
            case 4, 5, 6 -> {
                for (int i = 0; i < (crowded ? 10 : 1); i++) {
                    calls.add(node, delta);
                }
            }
            case 7, 8 -> calls.addAsync(node, delta);
            case 9 -> calls.resize(node, crowded ? 1 : dice.oneIn(3) ? dice.between(5, 64) : dice.between(1, 4));
            default -> administer(node);
        }
    }

    private void administer(Node node) {
        int choice = dice.between(0, 11);
        if (choice == 0) {
            node.sweep();
        } else if (choice == 1 || (choice == 2 && mortal)) {
            calls.setReadOnly(node, dice.oneIn(3));
        } else if (!mortal) {
            int amount = dice.between(1, 5);
            calls.addKeyed(node, amount, "key-" + amount);
        } else if (choice < 6) {
            calls.clear(node, choice == 3);
        } else {
            calls.sum(node);
        }
    }

    @Override
    public void finish(Node node) {
        calls.finish(node, 1);
    }

    @Override
    public void readReplica(Node node) {
        calls.readReplica(node);
    }

    @Override
    public void finishAtReplica(Node node) {
        Workload.mustSucceed(calls.sum(node));
    }

    @Override
    public void completeHistory() {
        calls.completeHistory();
    }

    @Override
    public void check() {
        calls.check();
    }
}
