package io.counters.simulation;

import io.counters.history.Histories;
import io.counters.history.Violation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** One seed: clients call under faults, the faults stop, the survivors finish the work, and the history is checked. */
final class Run {
    private static final int CALLS = 36;
    private static final int LONGEST_OUTAGE_MILLIS = 400;
    private static final List<Integer> SKEW_MILLIS = List.of(20, 300, 900_000);

    final World world;
    private final Timeline timeline;
    private final Dice dice;
    private final Workload workload;
    private final List<Node> everyNode = new ArrayList<>();
    private int callsLeft = CALLS;

    Run(long seed, Defect defect) {
        world = new World(seed, defect);
        timeline = world.timeline;
        dice = world.dice;
        workload = switch (Math.floorMod(seed, 3)) {
            case 0 -> new AtomicLongWorkload(world);
            case 1 -> new ShardedWorkload(world);
            default -> new LatchWorkload(world);
        };
    }

    /** @throws AssertionError if a guarantee was broken */
    void check() {
        timeline.run(() -> {
            try {
                disrupt();
                recover();
            } finally {
                openNodes().forEach(Node::close);
            }
        });
        Histories.check(world.history);
        if (world.server.isWatched()) {
            throw new Violation("A watch outlived its client");
        }
    }

    private void disrupt() {
        for (int nodes = dice.between(2, 3); nodes > 0; nodes--) {
            startNode();
        }
        while (callsLeft > 0 && !timeline.hasFailed()) {
            timeline.sleep(dice.upToMillis(120));
            Node node = dice.among(openNodes());
            if (dice.strikes(Fault.RECEIPTS_PRUNED)) {
                world.server.pruneReceipts(world.now());
            }
            if (dice.strikes(Fault.CLOCK_SKEWED)) {
                int most = dice.among(SKEW_MILLIS);
                node.skew = Duration.ofMillis(dice.between(-most, most));
            }
            if (dice.strikes(Fault.CLIENT_CUT_OFF)) {
                node.link.cutOff(dice.upToMillis(LONGEST_OUTAGE_MILLIS));
            } else if (dice.strikes(Fault.CLIENT_CRASHED)) {
                node.crash();
                startNode();
            } else if (dice.strikes(Fault.CLIENT_CLOSED)) {
                node.close();
                startNode();
            }
        }
    }

    private void startNode() {
        var node = new Node(world, workload.site());
        everyNode.add(node);
        for (int threads = dice.between(1, 3); threads > 0; threads--) {
            node.callers.start(dice.upToMillis(5), () -> {
                while (node.isOpen() && callsLeft-- > 0) {
                    workload.step(node);
                    if (dice.oneIn(2)) {
                        timeline.sleep(dice.upToMillis(20));
                    }
                }
            });
        }
    }

    private void recover() {
        timeline.sleep(dice.upToMillis(100));
        dice.stopFaults();
        timeline.sleep(TimeUnit.MILLISECONDS.toNanos(LONGEST_OUTAGE_MILLIS + Link.LONGEST_DELAY_MILLIS));
        for (int turns = 0; turns < 10 && !everyNode.stream().allMatch(node -> node.callers.isIdle()); turns++) {
            timeline.sleep(Node.TIMEOUT.toNanos());
        }
        openNodes().forEach(workload::finish);
        // Long enough for the slow poll behind a watch whose signal was lost.
        for (int turns = 0; turns < 5 && !isQuiet(); turns++) {
            timeline.sleep(TimeUnit.SECONDS.toNanos(1));
        }
        if (!isQuiet()) {
            throw new Violation(
                    "Calls hang: " + everyNode.stream().map(Node::unanswered).toList());
        }
    }

    private boolean isQuiet() {
        return everyNode.stream()
                .allMatch(node -> node.callers.isIdle() && node.unanswered().isEmpty());
    }

    private List<Node> openNodes() {
        return everyNode.stream().filter(Node::isOpen).toList();
    }
}
