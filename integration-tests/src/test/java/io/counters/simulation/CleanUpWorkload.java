package io.counters.simulation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.counters.ShardedCounterOptions;
import io.counters.core.DistributedCounters;
import io.counters.core.store.CopyTag;
import io.counters.history.Action;
import io.counters.history.Invocation;
import io.counters.history.Violation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Every client takes part in background clean-up, and none sweeps. Callers keep some counters and latches in use, and
 * abandon others. A copy may be under way, and one client's clock may be far ahead; that one makes no calls.
 */
final class CleanUpWorkload implements Workload {
    static final Duration INTERVAL = Duration.ofSeconds(2);

    private static final Duration FAR_AHEAD = Duration.ofMinutes(15);
    private static final int MOST_INTERVALS_TO_FINISH = 15;
    private static final int KEPT_LONGS = 3;

    private final World world;
    private final Dice dice;
    private final CleanUpRules rules;
    private final Litter litter;
    private final Optional<RunningCopy> copy;
    private final ShardedCalls kept;
    private final ShardedCalls dropped;
    private final List<TracedCall> keyedAdds = new ArrayList<>();
    private long nextStep;
    private boolean finished;

    CleanUpWorkload(World world) {
        this.world = world;
        dice = world.dice;
        world.clientsKnowTheirSites = !dice.oneIn(4);
        if (world.clientsKnowTheirSites && !dice.oneIn(4)) {
            world.replicate();
        }
        world.cleanUp = this::setUp;
        world.cellsPerPage = dice.among(List.of(2, 5, 100));
        // A copy writes the other site's records too, which that site is safe from only within the margin.
        world.mayStall = key -> !key.contains(RunningCopy.PREFIX);
        rules = new CleanUpRules(world);
        litter = new Litter(world, rules, "");
        copy = dice.oneIn(3) ? Optional.of(new RunningCopy(world, rules)) : Optional.empty();
        ShardedCounterOptions options =
                ShardedCounterOptions.defaults().withShards(2).withMaxShards(2);
        kept = new ShardedCalls(world, "kept-sharded", options.withExpireAfterCreate(Litter.LONG_LIFE));
        dropped = new ShardedCalls(world, CleanUpRules.DROPPED + "sharded", options);
    }

    private void setUp(String site, DistributedCounters.Builder builder) {
        builder.cleanUpEvery(INTERVAL);
        if (site.equals(World.EAST) || world.defect == Defect.NO_SITE_RULE) {
            builder.cleanUpShared();
        }
    }

    @Override
    public boolean spansSites() {
        return world.clientsKnowTheirSites;
    }

    @Override
    public long firstSkew() {
        return MILLISECONDS.toNanos(dice.between(-CleanUpRules.SKEW_MILLIS, CleanUpRules.SKEW_MILLIS));
    }

    @Override
    public int steps() {
        return 24;
    }

    @Override
    public int turnMillis() {
        return 1_000;
    }

    @Override
    public List<Integer> skewMillis() {
        return List.of(CleanUpRules.SKEW_MILLIS);
    }

    /** The far-fast client comes first, and so gets the lease. It is safe only once it has seen another's clock. */
    @Override
    public void prepare() {
        List<String> sites = spansSites() ? List.of(World.EAST, World.WEST) : List.of(World.EAST);
        if (dice.oneIn(2)) {
            startCleaner(dice.oneIn(3) ? dice.among(sites) : World.EAST, FAR_AHEAD.toNanos());
            world.timeline.sleep(MILLISECONDS.toNanos(50));
        }
        List<Node> cleaners =
                sites.stream().map(site -> startCleaner(site, firstSkew())).toList();
        litter.keepLatch(cleaners.get(0));
        for (int i = 0; i < 3; i++) {
            litter.abandonOne(cleaners.get(0));
        }
        copy.ifPresent(RunningCopy::fillSource);
        world.timeline.sleep(INTERVAL.toNanos() * 3 / 2 - world.timeline.now());
        nextStep = world.timeline.now();
    }

    private Node startCleaner(String site, long skew) {
        var node = new Node(world, site, skew);
        node.link.onListing(prefix -> {
            world.reachedIf(skew == FAR_AHEAD.toNanos(), RarePath.FAR_FAST_CLIENT_CLEANS);
            world.reachedIf(
                    world.server(site).records.cells(prefix).stream().anyMatch(CopyTag::isBeingCopied),
                    RarePath.CLEAN_UP_MEETS_UNFINISHED_COPY);
            if (dice.strikes(Fault.CLEANER_CRASHED)) {
                node.crashWithin(15);
            }
        });
        return node;
    }

    /** The steps are spread over a few intervals, however many callers there are. */
    @Override
    public void step(Node node) {
        int choice = dice.between(0, 11);
        if (choice < 2) {
            litter.countOnKeptLatch(node);
        } else if (choice < 5 || node.site.equals(World.WEST)) {
            litter.abandonOne(node);
        } else if (choice < 7) {
            int index = dice.between(0, 2 * KEPT_LONGS - 1);
            keyedAdds.add(addKeyed(node, "kept-long-" + index % KEPT_LONGS, "key-" + index));
        } else if (choice == 7) {
            kept.addKeyed(node, 1, "key-" + dice.between(1, 4));
        } else if (choice == 8 || copy.isEmpty()) {
            dieWhileDeleting(node);
        } else {
            copy.get().attempt(node);
        }
        nextStep = Math.max(nextStep, world.timeline.now()) + dice.upToMillis(600);
        world.timeline.sleep(nextStep - world.timeline.now());
    }

    private TracedCall addKeyed(Node node, String name, String key) {
        return node.call(
                Invocation.of(Action.ADD, name, 1).withKey(key),
                () -> node.counters.atomicLong(name, Litter.LONG_LIVED).tryAdd(1, key));
    }

    private void dieWhileDeleting(Node node) {
        boolean sharded = dice.oneIn(2);
        if (sharded) {
            dropped.addKeyed(node, 1, "key-" + world.tick());
        }
        Optional<String> latch = sharded ? Optional.empty() : Optional.of(litter.latchToDelete(node));
        var doomed = new Node(world, World.EAST, firstSkew());
        doomed.callers.start(
                0,
                () -> latch.ifPresentOrElse(
                        name -> doomed.attempt(
                                "delete", () -> doomed.counters.admin().deleteLatch(name)),
                        () -> dropped.clear(doomed, dice.oneIn(2))));
        doomed.crashWithin(25);
    }

    /** Nobody touches the garbage, so only clean-up can make it go. Then the counters give their old answers. */
    @Override
    public void finish(Node any) {
        if (finished) {
            return;
        }
        finished = true;
        var node = new Node(world, World.EAST, 0, DistributedCounters.Builder::noCleanUp);
        copy.ifPresent(running -> running.finish(node));
        for (int intervals = 0; !rules.garbage().isEmpty(); intervals++) {
            if (intervals == MOST_INTERVALS_TO_FINISH) {
                throw new Violation("Clean-up leaves garbage: " + rules.garbage());
            }
            world.timeline.sleep(INTERVAL.toNanos());
        }
        copy.ifPresent(running -> running.verify(node));
        for (Invocation add :
                keyedAdds.stream().map(call -> call.invocation).distinct().toList()) {
            Workload.mustSucceed(addKeyed(node, add.name(), add.key()));
            Workload.mustSucceed(node.call(
                    Invocation.of(Action.GET, add.name()),
                    () -> OptionalLong.of(node.counters.atomicLong(add.name()).get())));
        }
        Workload.mustSucceed(kept.sum(node));
        Workload.mustSucceed(dropped.sum(node));
    }

    @Override
    public void check() {
        rules.check();
    }
}
