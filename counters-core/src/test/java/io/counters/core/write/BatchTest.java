package io.counters.core.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.core.call.Calls;
import io.counters.core.call.Context;
import io.counters.core.call.StoreHealth;
import io.counters.core.meter.Meters;
import io.counters.core.text.Subject;
import io.counters.core.thread.Callbacks;
import io.counters.core.thread.ThreadScheduler;
import io.counters.spi.Cell;
import io.counters.spi.Snapshot;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class BatchTest {
    private final Context context = new Context(
            new ThreadScheduler(Duration.ZERO),
            Clock.systemUTC(),
            new SplittableRandom(0),
            new Meters(new SimpleMeterRegistry(), "memory", "default", false),
            Duration.ofMinutes(1),
            "memory:");
    private final Callbacks callbacks = new Callbacks(context.scheduler());
    private final Calls calls = new Calls(context, new StoreHealth(context, callbacks, false), callbacks, 1);
    private final Batch batch = new Batch();

    @Test
    void whatAnOperationWroteBeforeItThrewIsNotSent() {
        QueuedOperation<Value> first = add(1, false);
        QueuedOperation<Value> broken = add(10, true);
        QueuedOperation<Value> last = add(100, false);
        Instant now = context.now();

        Draft draft = batch.run(
                new Snapshot(new Cell("key", 1, 0, Map.of(), now, now, Optional.empty()), Map.of()), now, false);
        draft.settle(1_000);
        batch.finish();

        assertThat(draft.effect().amount()).isEqualTo(101);
        assertThat(broken.future()).isCompletedExceptionally();
        assertThat(first.future().join().get()).isEqualTo(1_001);
        assertThat(last.future().join().get()).isEqualTo(1_101);
    }

    private QueuedOperation<Value> add(long delta, boolean thenThrow) {
        Operation<Value> add = Operation.of(
                draft -> {
                    draft.tryAdd(delta);
                    if (thenThrow) {
                        throw new IllegalStateException("too late to refuse");
                    }
                    return draft.value();
                },
                now -> {
                    throw new AssertionError("the cell exists");
                });
        QueuedOperation<Value> queued =
                new QueuedOperation<>(calls.background(Subject.namespace("default")), add, false);
        batch.take(queued);
        return queued;
    }
}
