package io.counters.simulation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.counters.AtomicLongOptions;
import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.LatchLevel;
import io.counters.LatchOptions;
import io.counters.ShardedCounterOptions;
import java.time.Duration;
import java.util.function.Supplier;

/** Makes records of each kind for clean-up: some that nobody visits again, and some that outlive the run. */
final class Litter {
    /** Longer than any run, and over by a far-fast clock. */
    static final Duration LONG_LIFE = Duration.ofMinutes(10);

    static final AtomicLongOptions LONG_LIVED =
            AtomicLongOptions.defaults().withExpireAfterCreate(LONG_LIFE).withKeyRetention(LONG_LIFE);

    private static final int TASKS = 100;

    /** So long that no caller finds expired what it has just made or joined, which would remove it with no margin. */
    private static final int SHORTEST_LIFE_MILLIS = 1_200;

    private static final long YOUNG = MILLISECONDS.toNanos(500);

    private final World world;
    private final Dice dice;
    private final CleanUpRules rules;
    private final String prefix;
    private int names;
    private String lastSpanning = "";
    private long youngUntil;

    Litter(World world, CleanUpRules rules, String prefix) {
        this.world = world;
        this.rules = rules;
        this.prefix = prefix;
        dice = world.dice;
    }

    /** Creates the widest latch that the clients can have. */
    void keepLatch(Node node) {
        node.counters.createCountDownLatch(keptLatch(), TASKS, widest().withExpireAfterWrite(LONG_LIFE));
    }

    void countOnKeptLatch(Node node) {
        if (dice.oneIn(3)) {
            LatchOptions local = local().withExpireAfterWrite(LONG_LIFE);
            String name = prefix + "kept-local-latch";
            node.attempt(name, () -> node.counters.getOrCreateCountDownLatch(name, TASKS, local))
                    .ifPresent(latch -> count(node, name, () -> latch));
        } else {
            count(node, keptLatch());
        }
    }

    void keepShardedLatch(Node node) {
        createAndCount(
                node,
                prefix + "kept-sharded-latch",
                LatchOptions.defaults().withShards(2).withExpireAfterWrite(LONG_LIFE));
    }

    String keptLatch() {
        return prefix + "kept-latch";
    }

    void count(Node node, String latch) {
        count(node, latch, () -> node.counters.getCountDownLatch(latch));
    }

    private void count(Node node, String name, Supplier<DistributedCountDownLatch> latch) {
        node.attempt("countDown " + name, () -> latch.get().countDown("task-" + names++));
    }

    /** The west writes only latches. */
    void abandonOne(Node node) {
        boolean east = node.site.equals(World.EAST);
        if (!east && world.timeline.now() < youngUntil) {
            count(node, lastSpanning);
            return;
        }
        Counters counters = node.counters;
        String name = prefix + "brief-" + names++;
        Duration life = Duration.ofMillis(dice.between(SHORTEST_LIFE_MILLIS, prefix.isEmpty() ? 2_000 : 8_000));
        rules.livesFor(name, life);
        switch (dice.between(0, east ? 4 : 1)) {
            case 0 -> createAndCount(node, name, local().withExpireAfterWrite(life));
            case 1 -> {
                lastSpanning = name;
                youngUntil = world.timeline.now() + YOUNG;
                createAndCount(node, name, widest().withExpireAfterWrite(life));
            }
            case 2 -> {
                AtomicLongOptions options = AtomicLongOptions.defaults().withExpireAfterCreate(life);
                node.attempt(name, () -> counters.atomicLong(name, options).tryAdd(1, "key"));
            }
            case 3 -> {
                ShardedCounterOptions options = ShardedCounterOptions.defaults().withExpireAfterCreate(life);
                node.attempt(name, () -> counters.shardedCounter(name, options).add(1, "key"));
                node.attempt(name, () -> counters.shardedCounter(name, options).add(1));
            }
            default -> {
                AtomicLongOptions options = AtomicLongOptions.defaults().withKeyRetention(life);
                node.attempt(
                        name,
                        () -> counters.atomicLong(prefix + "kept-keys", options).tryAdd(1, name));
            }
        }
    }

    String latchToDelete(Node node) {
        String name = CleanUpRules.DROPPED + names++;
        createAndCount(node, name, dice.oneIn(2) ? widest() : local());
        return name;
    }

    private void createAndCount(Node node, String name, LatchOptions options) {
        node.attempt(name, () -> node.counters.createCountDownLatch(name, TASKS, options))
                .ifPresent(latch -> count(node, name, () -> latch));
    }

    private LatchOptions local() {
        return LatchOptions.defaults().withShards(dice.between(1, 2));
    }

    private LatchOptions widest() {
        return world.clientsKnowTheirSites
                ? LatchOptions.defaults().withLevel(LatchLevel.XDC).withSites(World.EAST, World.WEST)
                : LatchOptions.defaults();
    }
}
