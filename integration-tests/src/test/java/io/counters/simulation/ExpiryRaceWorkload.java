package io.counters.simulation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.Optional;

/**
 * A latch at one site rests until it has expired by a clock that is far ahead. That client then reads or sweeps it, just
 * as another counts.
 */
final class ExpiryRaceWorkload implements Workload {
    private static final Duration LIFETIME = Duration.ofMinutes(1);
    private static final long REST = MILLISECONDS.toNanos(150);
    private static final int ROUNDS = 3;

    private final World world;
    private final Dice dice;
    private final LatchPlan plan;
    private final LatchWorkload latch;

    ExpiryRaceWorkload(World world) {
        this.world = world;
        dice = world.dice;
        boolean upDown = dice.oneIn(2);
        boolean spanning = dice.oneIn(2);
        plan = new LatchPlan(
                upDown,
                spanning,
                LatchPlan.drawShards(dice, upDown, spanning),
                LatchPlan.TASKS,
                Optional.of(LIFETIME),
                false,
                false);
        latch = new LatchWorkload(world, plan);
        if (dice.oneIn(2)) {
            dice.stopFaults();
        }
    }

    @Override
    public int steps() {
        return 1;
    }

    @Override
    public void step(Node node) {
        var ahead = new Node(world, World.EAST, LIFETIME.toNanos() - REST);
        node.link.slowChanges(dice.upToMillis(8));
        for (int round = 0; round < ROUNDS && node.isOpen(); round++) {
            latch.join(node).ifPresent(handle -> {
                world.timeline.sleep(REST);
                ahead.callers.start(dice.upToMillis(10), () -> look(ahead));
                for (int counts = dice.between(1, 2); counts > 0; counts--) {
                    String task = dice.oneIn(2) ? "" : "task-" + dice.between(1, LatchPlan.TASKS);
                    node.callers.start(dice.upToMillis(15), () -> count(node, handle, task));
                }
                world.timeline.sleep(MILLISECONDS.toNanos(50));
            });
        }
    }

    private void look(Node node) {
        if (dice.oneIn(3)) {
            node.sweep();
        } else {
            node.attempt("getCount", () -> plan.unbound(node, false).getCount());
        }
    }

    private void count(Node node, LatchWorkload.Handle handle, String task) {
        if (plan.upDown()) {
            latch.countUp(node, handle, task);
        } else {
            latch.countDown(node, handle, task);
        }
    }

    @Override
    public void finish(Node node) {
        latch.finish(node);
    }

    @Override
    public void completeHistory() {
        latch.completeHistory();
    }

    @Override
    public void check() {
        latch.check();
    }
}
