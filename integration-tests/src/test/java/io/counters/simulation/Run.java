package io.counters.simulation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.counters.history.Histories;
import io.counters.history.Violation;
import io.counters.spi.Cell;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** One seed: clients call under faults, the faults stop, the survivors finish the work, and the history is checked. */
final class Run {
    static final int LONGEST_OUTAGE_MILLIS = 400;
    /** Long enough for the slow poll behind a watch whose signal was lost. */
    static final long SLOWEST_POLL = MILLISECONDS.toNanos(3_000);

    private static final List<Function<World, Workload>> WORKLOADS = List.of(
            AtomicLongWorkload::new,
            ShardedWorkload::new,
            world -> latch(world, world.dice.oneIn(3), false, false),
            FirstAddsWorkload::new,
            world -> new ReplicaWorkload(world, new ShardedWorkload(world)),
            world -> latch(world, world.dice.oneIn(3), true, false),
            AtomicLongWorkload::new,
            BriefZeroWorkload::new,
            ExpiryRaceWorkload::new,
            world -> latch(world, world.dice.oneIn(3), world.dice.oneIn(3), true),
            world -> world.dice.oneIn(3) ? new SequenceWorkload(world) : new ShardedWorkload(world),
            world -> new ReplicaWorkload(
                    world, world.dice.oneIn(6) ? new SequenceWorkload(world) : new AtomicLongWorkload(world)),
            world -> {
                world.replicate();
                return latch(world, true, world.dice.oneIn(4), world.dice.oneIn(4));
            },
            ManyNamesWorkload::new,
            world -> world.dice.oneIn(5)
                    ? new ReplicaWorkload(world, new ExpiringShardsWorkload(world))
                    : new ExpiringShardsWorkload(world),
            CleanUpWorkload::new,
            world -> new JobWorkload(world, world.dice.oneIn(3) ? JobPlan.Kind.UP_DOWN : JobPlan.Kind.ONE_RECORD),
            world -> new JobWorkload(world, world.dice.oneIn(4) ? JobPlan.Kind.XDC : JobPlan.Kind.SHARDED),
            StockWorkload::new,
            world -> new QuotaWorkload(world, QuotaWorkload.Kind.WINDOW),
            StockWorkload::new,
            world -> new QuotaWorkload(world, QuotaWorkload.Kind.BUCKET),
            StockWorkload::new,
            world -> new QuotaWorkload(world, QuotaWorkload.Kind.CALENDAR),
            StockWorkload::new,
            world -> new QuotaWorkload(world, QuotaWorkload.Kind.BUCKET),
            StockWorkload::new);

    final World world;
    final Workload workload;
    private final Timeline timeline;
    private final Dice dice;
    private int stepsLeft;

    Run(long seed, Defect defect) {
        world = new World(seed, defect);
        timeline = world.timeline;
        dice = world.dice;
        world.startNode = this::startNode;
        workload = WORKLOADS.get(Math.floorMod(seed, WORKLOADS.size())).apply(world);
        stepsLeft = workload.steps();
    }

    private static Workload latch(World world, boolean spanning, boolean expires, boolean deleted) {
        return new LatchWorkload(world, LatchPlan.draw(world.dice, spanning, expires, deleted));
    }

    /** @throws AssertionError if a guarantee was broken */
    void check() {
        timeline.run(() -> {
            try {
                dice.withoutFaults(workload::prepare);
                disrupt();
                recover();
            } finally {
                world.openNodes().forEach(Node::close);
            }
        });
        CallRules.check(world);
        workload.completeHistory();
        Histories.check(world.history());
        workload.check();
        if (world.server(World.EAST).isWatched() || world.server(World.WEST).isWatched()) {
            throw new Violation("A watch outlived its client");
        }
        if (!isQuiet()) {
            throw new Violation("A caller outlived its client");
        }
        world.meters.reached().forEach(world::reached);
    }

    private void disrupt() {
        List<String> sites = workload.spansSites() ? List.of(World.EAST, World.WEST) : List.of(World.EAST);
        startNode(sites.get(0));
        startNode(sites.get(sites.size() - 1));
        if (dice.oneIn(2)) {
            startNode(dice.among(sites));
        }
        while (stepsLeft > 0 && !timeline.hasFailed()) {
            timeline.sleep(dice.upToMillis(workload.turnMillis()));
            Node node = dice.among(world.openNodes());
            if (dice.strikes(Fault.RECEIPTS_PRUNED)) {
                world.server(node.site).pruneReceipts();
            }
            if (dice.strikes(Fault.CLOCK_SKEWED)) {
                int most = dice.among(workload.skewMillis());
                node.setSkew(MILLISECONDS.toNanos(dice.between(-most, most)));
            }
            if (dice.strikes(Fault.CELL_LOCKED)) {
                troubleACell(node.site, Troubles.Kind.LOCKED);
            } else if (dice.strikes(Fault.CELL_OUT_OF_REACH)) {
                troubleACell(node.site, Troubles.Kind.OUT_OF_REACH);
            }
            if (dice.strikes(Fault.CLIENT_CUT_OFF)) {
                node.link.cutOff(dice.upToMillis(LONGEST_OUTAGE_MILLIS));
            } else if (dice.strikes(Fault.CLIENT_CRASHED)) {
                node.crash();
                startNode(node.site);
            } else if (dice.strikes(Fault.CLIENT_CLOSED)) {
                node.close();
                startNode(node.site);
            }
        }
    }

    private void troubleACell(String site, Troubles.Kind kind) {
        List<Cell> cells = world.server(site).records.cells("");
        if (!cells.isEmpty()) {
            world.troubles.begin(dice.among(cells).key(), kind, dice.upToMillis(LONGEST_OUTAGE_MILLIS));
        }
    }

    private void startNode(String site) {
        var node = new Node(world, site, workload.firstSkew());
        for (int threads = dice.between(1, 3); threads > 0; threads--) {
            node.callers.start(dice.upToMillis(5), () -> {
                while (node.isOpen() && stepsLeft-- > 0) {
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
        for (int turns = 0; turns < 15 && !world.nodes.stream().allMatch(node -> node.callers.isIdle()); turns++) {
            timeline.sleep(Node.TIMEOUT.toNanos());
        }
        timeline.sleep(MILLISECONDS.toNanos(LONGEST_OUTAGE_MILLIS + Link.LONGEST_DELAY_MILLIS));
        world.openNodes().stream()
                .sorted(Comparator.comparing(node -> !node.site.equals(World.EAST)))
                .forEach(workload::finish);
        for (long end = timeline.now() + SLOWEST_POLL; timeline.now() < end && !isQuiet(); ) {
            timeline.sleep(Node.TIMEOUT.toNanos());
        }
        if (!isQuiet()) {
            throw new Violation(
                    "Calls hang: " + world.nodes.stream().map(Node::unanswered).toList());
        }
    }

    private boolean isQuiet() {
        return world.nodes.stream()
                .allMatch(node -> node.callers.isIdle()
                        && node.waiters.isIdle()
                        && node.unanswered().isEmpty());
    }
}
