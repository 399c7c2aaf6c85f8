package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.AtomicLongOptions;
import io.counters.Counters;
import io.counters.DistributedAtomicLong;
import io.counters.DistributedCountDownLatch;
import io.counters.DistributedCountUpDownLatch;
import io.counters.LatchAbortedException;
import io.counters.LatchLevel;
import io.counters.LatchOptions;
import io.counters.ShardedCounter;
import io.counters.ShardedCounterOptions;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** East writes the counters. West only reads and sweeps, whatever part of east's work has reached it. */
class ReplicatedCounterTest extends OnMemory {
    private static final int SEEDS = 15;

    @Test
    void readingAResetThatIsOverAtItsOwnSiteLosesNoAdd() {
        for (int seed = 0; seed < SEEDS; seed++) {
            Replication replication = new Replication(new Random(seed), "east", "west");
            Counters east = at(replication, 0, "east");
            east.shardedCounter("n").add(100);
            replication.catchUp();
            resultOf(east.admin().resetShardedCounter("n"));
            east.shardedCounter("n").add(7);

            replication.catchUp(() -> {
                try (Counters west = at(replication, 1, "west")) {
                    west.shardedCounter("n").sum();
                    west.shardedCounter("n").status();
                    west.admin().sweep();
                }
            });

            assertThat(east.shardedCounter("n").sum()).as("seed %d", seed).isEqualTo(7);
        }
    }

    @Test
    void sweepingAShardThatHasArrivedBeforeItsHeadLosesNoAdd() {
        for (int seed = 0; seed < SEEDS; seed++) {
            Replication replication = new Replication(new Random(seed), "east", "west");
            Counters east = at(replication, 0, "east");
            east.shardedCounter("n").add(7);

            replication.catchUp(at(replication, 1, "west").admin()::sweep);

            assertThat(east.shardedCounter("n").sum()).as("seed %d", seed).isEqualTo(7);
        }
    }

    @Test
    void readingAnExpiredShardedCounterDoesNotRemoveItsSuccessor() {
        Replication replication = new Replication(new Random(0), "east", "west");
        ShardedCounter east = at(replication, 0, "east")
                .shardedCounter("n", ShardedCounterOptions.defaults().withExpireAfterCreate(HOUR));
        Counters west = at(replication, 1, "west");
        east.add(100);
        replication.catchUp();
        clock.advance(HOUR);
        east.add(7);

        assertThat(west.shardedCounter("n").sum()).isZero();
        assertThat(west.admin().sweep()).isZero();
        replication.catchUp();

        assertThat(List.of(east.sum(), west.shardedCounter("n").sum())).containsOnly(7L);
    }

    @Test
    void readingAnExpiredLongDoesNotRemoveItsSuccessor() {
        Replication replication = new Replication(new Random(0), "east", "west");
        AtomicLongOptions hourly = AtomicLongOptions.defaults().withExpireAfterCreate(HOUR);
        DistributedAtomicLong east = at(replication, 0, "east").atomicLong("n", hourly);
        Counters west = at(replication, 1, "west");
        east.add(100);
        replication.catchUp();
        clock.advance(HOUR);
        east.add(7);

        assertThat(west.atomicLong("n").get()).isZero();
        assertThat(west.admin().sweep()).isZero();
        replication.catchUp();

        assertThat(east.get()).isEqualTo(7);
    }

    @Test
    void aWriteAfterAnotherSiteHasHandedBackMakesTheCounterTheWritersAgain() {
        Replication replication = new Replication(new Random(0), "east", "west");
        AtomicLongOptions hourly = AtomicLongOptions.defaults().withExpireAfterCreate(HOUR);
        DistributedAtomicLong east = at(replication, 0, "east").atomicLong("n", hourly);
        DistributedAtomicLong west = at(replication, 1, "west").atomicLong("n", hourly);
        for (DistributedAtomicLong writer : List.of(east, west, east)) {
            writer.add(1);
            replication.catchUp();
        }
        clock.advance(HOUR);
        east.add(7);

        assertThat(west.get()).isZero();
        replication.catchUp();

        assertThat(east.get()).isEqualTo(7);
    }

    @Test
    void aTaskThatAnotherSiteStartedMayFinishBeforeItsStartArrives() {
        Replication replication = new Replication(new Random(0), "east", "west");
        LatchOptions options = LatchOptions.defaults().withLevel(LatchLevel.XDC).withSites("east", "west");
        DistributedCountUpDownLatch east = at(replication, 0, "east").getOrCreateCountUpDownLatch("job", 2, options);
        replication.catchUp();
        at(replication, 1, "west").getCountUpDownLatch("job").countUp("task");

        assertThat(east.countDown("task")).isTrue();
        replication.catchUp();

        assertThat(east.getCount()).isEqualTo(2);
    }

    @Test
    void anAbortThatCrossesTheLastCountAtAnotherSiteGivesEachSiteItsOwnEnding() throws InterruptedException {
        Replication replication = new Replication(new Random(0), "east", "west");
        LatchOptions options = LatchOptions.defaults().withLevel(LatchLevel.XDC).withSites("east", "west");
        DistributedCountDownLatch east = at(replication, 0, "east").createCountDownLatch("job", 1, options);
        replication.catchUp();
        DistributedCountDownLatch west = at(replication, 1, "west").getCountDownLatch("job");

        east.countDown("last");
        west.abort("too slow");

        assertThat(east.await(PATIENCE)).isTrue();
        assertThatThrownBy(west::await).isInstanceOf(LatchAbortedException.class);
        replication.catchUp();
        assertThatThrownBy(east::await).isInstanceOf(LatchAbortedException.class);
    }

    private Counters at(Replication replication, int index, String site) {
        return client(replication.site(index), builder -> builder.site(site));
    }
}
