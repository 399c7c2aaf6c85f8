package io.counters.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.core.MemoryStore;
import io.counters.core.Seams;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A seed replays only if nothing in the core goes by identity hash codes. */
class ClosingOrderTest {
    @Test
    void closingEndsWaitsInTheOrderInWhichTheyBegan() {
        var world = new World(1, Defect.NONE);
        world.dice.stopFaults();
        List<Integer> ended = new ArrayList<>();
        List<CompletableFuture<?>> waits = new ArrayList<>();

        world.timeline.run(() -> {
            try (Counters client = Seams.builder(new VirtualScheduler(world), world.dice.random.split())
                    .store(new MemoryStore())
                    .build()) {
                DistributedCountDownLatch latch = client.createCountDownLatch("never", 1);
                for (int i = 0; i < 20; i++) {
                    int place = i;
                    waits.add(latch.awaitAsync().whenComplete((result, failure) -> ended.add(place)));
                }
            }
        });

        assertThat(waits).allMatch(CompletableFuture::isCompletedExceptionally);
        assertThat(ended).hasSize(20).isSorted();
    }
}
