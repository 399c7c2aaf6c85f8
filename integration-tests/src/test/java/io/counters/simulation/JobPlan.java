package io.counters.simulation;

import io.counters.Counters;
import io.counters.LatchLevel;
import io.counters.LatchOptions;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The job of one run.
 *
 * @param givenUp whether someone may abort it just as a worker reports
 * @param calm whether no fault strikes, so that nothing excuses a lost lease
 */
record JobPlan(Kind kind, List<String> tasks, LatchOptions options, boolean givenUp, boolean calm) {
    enum Kind {
        ONE_RECORD,
        SHARDED,
        /** Each task starts up to two more. */
        UP_DOWN,
        XDC
    }

    static final String NAME = "job";

    static JobPlan draw(Dice dice, Kind kind) {
        LatchOptions options = LatchOptions.defaults();
        if (kind == Kind.XDC) {
            options = options.withLevel(LatchLevel.XDC).withSites(World.EAST, World.WEST);
        } else {
            options = options.withStepLease(Duration.ofMillis(dice.between(150, 400)));
        }
        boolean givenUp = (kind == Kind.SHARDED || kind == Kind.ONE_RECORD) && dice.oneIn(kind == Kind.SHARDED ? 3 : 6);
        if (kind == Kind.SHARDED) {
            // An abort matters most to a client that has used the shard before, which takes more tasks and fewer
            // shards.
            options = options.withShards(givenUp ? 2 : dice.between(2, 5));
        } else if (kind != Kind.XDC && !givenUp && dice.oneIn(2)) {
            options = options.withMaxFailures(dice.between(0, 2));
        }
        if (dice.oneIn(2)) {
            options = options.withExpireAfterWrite(Litter.LONG_LIFE);
        }
        List<String> tasks = IntStream.range(0, dice.between(1, givenUp ? 20 : 7))
                .mapToObj(i -> "task-" + i)
                .toList();
        return new JobPlan(kind, tasks, options, givenUp, dice.oneIn(6));
    }

    static String reasonOf(String task) {
        return task + " went wrong";
    }

    boolean hasStep() {
        return kind != Kind.XDC;
    }

    int leaseMillis() {
        return hasStep() ? (int) options.stepLease().toMillis() : 200;
    }

    /** Creates the latch, and returns the tasks to begin with. */
    List<String> create(Counters counters) {
        if (kind != Kind.UP_DOWN) {
            counters.createCountDownLatch(NAME, tasks.size(), options);
            return tasks;
        }
        return List.copyOf(
                counters.getOrCreateCountUpDownLatch(NAME, 0, options).countUpAll(tasks.subList(0, 1)));
    }

    List<String> childrenOf(String task) {
        int first = 2 * tasks.indexOf(task) + 1;
        return kind == Kind.UP_DOWN ? tasks.stream().skip(first).limit(2).toList() : List.of();
    }
}
