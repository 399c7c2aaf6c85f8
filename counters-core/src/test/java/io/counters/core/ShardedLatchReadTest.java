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

    @Test
    void anAbortThatIsWrittenSucceedsThoughADeletionFollowsAtOnce() {
        AtomicReference<Runnable> afterAbort = new AtomicReference<>();
        Store store = Intercepted.store((method, request) -> {
            Object answer = request.call();
            boolean aborted = method.equals("read") && answer.toString().contains("given up");
            Runnable deletion = aborted ? afterAbort.getAndSet(null) : null;
            if (deletion == null) {
                return answer;
            }
            deletion.run();
            return request.call();
        });
        try (Counters counters =
                DistributedCounters.builder().store(store).noCleanUp().build()) {
            DistributedCountDownLatch latch = counters.createCountDownLatch(
                    "job", 1, LatchOptions.defaults().withShards(2));
            afterAbort.set(() -> counters.admin().deleteLatch("job"));

            latch.abort("given up");

            assertThatThrownBy(latch::getCount).isInstanceOf(LatchNotFoundException.class);
        }
    }
}
