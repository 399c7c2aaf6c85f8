package io.counters.simulation;

import io.counters.DistributedCountDownLatch;
import io.counters.LatchLevel;
import io.counters.LatchOptions;
import io.counters.core.store.Keys;
import java.time.Duration;
import java.util.Optional;

/** The latch of one run, and what may befall it. */
record LatchPlan(
        boolean upDown,
        boolean spanning,
        int shards,
        long count,
        Optional<Duration> lifetime,
        boolean deleted,
        boolean aborted) {
    static final String NAME = "latch";
    static final int TASKS = 6;

    static LatchPlan draw(Dice dice, boolean spanning, boolean expires, boolean deleted) {
        boolean upDown = dice.oneIn(2);
        return new LatchPlan(
                upDown,
                spanning,
                drawShards(dice, upDown, spanning),
                upDown ? dice.between(0, 2) : dice.between(2, TASKS),
                expires ? Optional.of(Duration.ofMillis(dice.between(30, 200))) : Optional.empty(),
                deleted,
                dice.oneIn(4));
    }

    static int drawShards(Dice dice, boolean upDown, boolean spanning) {
        return upDown || spanning || dice.oneIn(2) ? 1 : dice.between(2, 3);
    }

    boolean mortal() {
        return deleted || lifetime.isPresent();
    }

    boolean refusesUnstartedTasks() {
        return upDown && !spanning && count > 1;
    }

    String key() {
        return spanning ? World.KEYS.of(Keys.Kind.XDC_LATCH, NAME) : World.KEYS.of(Keys.Kind.LATCH, World.EAST, NAME);
    }

    DistributedCountDownLatch create(Node node, boolean mayJoin) {
        LatchOptions level = spanning
                ? LatchOptions.defaults().withLevel(LatchLevel.XDC).withSites(World.EAST, World.WEST)
                : LatchOptions.defaults().withShards(shards);
        LatchOptions options = lifetime.map(level::withExpireAfterWrite).orElse(level);
        if (upDown) {
            return node.counters.getOrCreateCountUpDownLatch(NAME, count, options);
        }
        return mayJoin
                ? node.counters.getOrCreateCountDownLatch(NAME, count, options)
                : node.counters.createCountDownLatch(NAME, count, options);
    }

    /** Returns a handle that has not seen the latch yet. */
    DistributedCountDownLatch unbound(Node node, boolean countsUp) {
        return upDown && countsUp ? node.counters.getCountUpDownLatch(NAME) : node.counters.getCountDownLatch(NAME);
    }
}
