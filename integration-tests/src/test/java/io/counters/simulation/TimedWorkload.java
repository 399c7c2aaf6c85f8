package io.counters.simulation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.List;

/** A workload whose answers depend on the time. Its clocks may agree or not, and either sweeps or clean-up run. */
abstract class TimedWorkload implements Workload {
    static final Duration CLEAN_UP_INTERVAL = Duration.ofMillis(200);

    final World world;
    final Dice dice;
    final boolean cleansUp;
    private final int skewMillis;
    private boolean finished;

    TimedWorkload(World world) {
        this.world = world;
        dice = world.dice;
        skewMillis = dice.among(List.of(0, 0, 20, 100, 300, 300, 900_000));
        cleansUp = dice.oneIn(5);
        if (cleansUp) {
            world.cleanUp =
                    (site, builder) -> builder.cleanUpEvery(CLEAN_UP_INTERVAL).cleanUpShared();
        }
    }

    @Override
    public long firstSkew() {
        return dice.oneIn(3) ? 0 : MILLISECONDS.toNanos(dice.between(-skewMillis, skewMillis));
    }

    @Override
    public List<Integer> skewMillis() {
        return List.of(skewMillis);
    }

    @Override
    public final void finish(Node node) {
        if (!finished) {
            finished = true;
            finishOnce(node);
        }
    }

    /** As {@link #finish}, for the first client only. */
    abstract void finishOnce(Node node);

    /** Sweeps, or gives clean-up time to work. */
    void removeExpired(Node node) {
        if (cleansUp) {
            world.timeline.sleep(CLEAN_UP_INTERVAL.toNanos());
        } else {
            node.sweep();
        }
    }

    /** Returns a retention that ends within the run, or else the usual one. */
    Duration drawRetention(Duration usual) {
        return dice.oneIn(2) ? usual : Duration.ofMillis(dice.between(20, 500));
    }
}
