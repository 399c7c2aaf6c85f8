package io.counters.core;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.LatchNotFoundException;
import io.counters.LatchOptions;
import io.counters.spi.Store;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** A store's read of several cells is no snapshot. */
class ShardedLatchReadTest {
    @Test
    void aDeletionBetweenTheHeadAndTheShardsDoesNotPassForAJobWithNoFailures() {
        AtomicReference<Runnable> withinRead = new AtomicReference<>();
        Store store = Intercepted.store((method, request) -> {
            Object answer = request.call();
            Runnable deletion = method.equals("read") ? withinRead.getAndSet(null) : null;
            if (deletion == null) {
                return answer;
            }
            deletion.run();
            Map<?, ?> head = new HashMap<>((Map<?, ?>) answer);
            head.keySet().removeIf(key -> key.toString().contains("/latch-shard/"));
            return head;
        });
        try (Counters counters =
                DistributedCounters.builder().store(store).noCleanUp().build()) {
            DistributedCountDownLatch latch = counters.createCountDownLatch(
                    "job", 1, LatchOptions.defaults().withShards(2));
            latch.fail("task", "no disk");
            withinRead.set(() -> counters.admin().deleteLatch("job"));

            assertThatThrownBy(() -> latch.failedTasks().toList()).isInstanceOf(LatchNotFoundException.class);
        }
    }
}
