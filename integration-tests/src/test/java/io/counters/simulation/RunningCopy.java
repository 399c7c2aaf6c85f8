package io.counters.simulation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.counters.CopyMismatch;
import io.counters.CopyOptions;
import io.counters.CopyReport;
import io.counters.CountersException;
import io.counters.ShardedCounterOptions;
import io.counters.history.Violation;
import java.util.List;
import java.util.Optional;

/** A copy from another namespace into the one that is being cleaned. It is cut short and run again, until it ends. */
final class RunningCopy {
    static final String PREFIX = "copied-";

    private final World world;
    private final CleanUpRules rules;
    private int attempts;
    private boolean running;
    private boolean done;

    RunningCopy(World world, CleanUpRules rules) {
        this.world = world;
        this.rules = rules;
    }

    /** The latch is older than its lifetime, so one that spans sites looks expired until its parts have been copied. */
    void fillSource() {
        var litter = new Litter(world, rules, PREFIX);
        Node source = source(World.EAST);
        long life = Litter.LONG_LIFE.toNanos();
        source.setSkew(-life * 3 / 2);
        litter.keepLatch(source);
        for (long skew : List.of(-life * 3 / 4, 0L)) {
            source.setSkew(skew);
            litter.count(source, litter.keptLatch());
        }
        litter.keepShardedLatch(source);
        source.counters.atomicLong(PREFIX + "kept-long", Litter.LONG_LIVED).add(1, "key");
        source.counters
                .shardedCounter(
                        PREFIX + "kept-sharded",
                        ShardedCounterOptions.defaults().withExpireAfterCreate(Litter.LONG_LIFE))
                .add(1, "key");
        litter.abandonOne(source);
        litter.abandonOne(source);
        source.close();
        if (world.clientsKnowTheirSites) {
            world.catchUp();
            Node west = source(World.WEST);
            litter.count(west, litter.keptLatch());
            west.close();
        }
    }

    private Node source(String site) {
        return new Node(world, site, 0, builder -> builder.namespace("source").noCleanUp());
    }

    void attempt(Node target) {
        if (!running && !done) {
            run(target, !world.dice.oneIn(3));
        }
    }

    void finish(Node target) {
        while (running) {
            world.timeline.sleep(Node.TIMEOUT.toNanos());
        }
        if (!done) {
            run(target, false);
        }
        if (!done) {
            throw new Violation("A copy did not finish after the faults were over");
        }
    }

    /** Another run finds nothing to do, unless clean-up has taken something. */
    void verify(Node target) {
        CopyReport report = copy(source(World.EAST), target).orElseThrow();
        if (report.copied() > 0 || report.mismatchCount() > 0) {
            throw new Violation("Clean-up took a live record of a finished copy: " + report);
        }
    }

    private void run(Node target, boolean cutShort) {
        running = true;
        attempts++;
        Node source = source(World.EAST);
        if (cutShort) {
            source.crashWithin(60);
        }
        long began = world.timeline.now();
        Optional<CopyReport> report = copy(source, target);
        rules.copyRan(began, world.timeline.now() + MILLISECONDS.toNanos(Link.LONGEST_DELAY_MILLIS));
        running = false;
        done = report.isPresent();
        world.reachedIf(done && attempts > 1, RarePath.COPY_FINISHED_BY_SECOND_RUN);
        // Those of a brief counter may come of a clock that was set back.
        List<CopyMismatch> mismatches = report.stream()
                .flatMap(each -> each.mismatches().stream())
                .filter(mismatch ->
                        mismatch.name().contains("kept") && !mismatch.name().contains("keys"))
                .toList();
        if (!mismatches.isEmpty()) {
            throw new Violation("A copy that nobody wrote beside has mismatches: " + mismatches);
        }
    }

    /** Gives nothing if the copy failed, or one of its clients died. */
    private Optional<CopyReport> copy(Node source, Node target) {
        try {
            CopyReport report = source.counters
                    .admin()
                    .copyTo(target.counters, CopyOptions.defaults().withPrefix(PREFIX));
            return source.isOpen() && target.isOpen() ? Optional.of(report) : Optional.empty();
        } catch (CountersException | IllegalStateException e) {
            if (e instanceof IllegalStateException && source.isOpen() && target.isOpen()) {
                throw e;
            }
            return Optional.empty();
        } finally {
            if (source.isOpen()) {
                source.close();
            }
        }
    }
}
