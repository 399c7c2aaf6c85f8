package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.LatchLevel;
import io.counters.LatchOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** What a latch cannot keep is refused at once, with the reason. */
class LatchRefusalsTest extends OnMemory {
    private static final LatchOptions PLAIN = LatchOptions.defaults();
    private static final LatchOptions XDC = PLAIN.withLevel(LatchLevel.XDC).withSites("east");

    private final FaultyStore store = faultyStore();
    private final Counters counters = client(store, builder -> builder.site("east"));

    private void assertRefused(Map<String, ThrowingCallable> callsByMessage) {
        callsByMessage.forEach((message, call) ->
                assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(message));
        assertThat(store.calls()).isZero();
    }

    private ThrowingCallable creating(LatchOptions options) {
        return () -> counters.createCountDownLatch("job", 1, options);
    }

    @Test
    void settingsThatCannotHoldTogether() {
        assertRefused(Map.of(
                "XDC latch cannot have shards", creating(XDC.withShards(2)),
                "XDC latch cannot limit failures", creating(XDC.withMaxFailures(0)),
                "XDC latch has no final step", creating(XDC.withStepLease(HOUR)),
                "sharded latch cannot limit failures",
                        creating(PLAIN.withShards(2).withMaxFailures(5)),
                "up-down latch cannot have shards",
                        () -> counters.getOrCreateCountUpDownLatch("job", 0, PLAIN.withShards(2))));
    }

    @Test
    void inputPastALimit() {
        DistributedCountDownLatch latch = counters.getCountDownLatch("job");

        assertRefused(Map.of(
                "from 1 to 256 shards, not 0", () -> PLAIN.withShards(0),
                "from 1 to 256 shards, not 257", () -> PLAIN.withShards(257),
                "cannot be negative", () -> PLAIN.withMaxFailures(-1),
                "at least 100 ms", () -> PLAIN.withStepLease(Duration.ofMillis(99)),
                "at most 1000 bytes", () -> latch.fail("task", "\u00e9".repeat(501)),
                "reason for a failure must not be blank", () -> latch.fail("task", " "),
                "task must not be blank", () -> latch.countDownAll(List.of("task", ""))));
    }

    @Test
    void aStepOnAnXdcLatchAlsoBeforeItOpens() {
        DistributedCountDownLatch latch = counters.createCountDownLatch("job", 1, XDC);

        assertThatIllegalStateException()
                .isThrownBy(() -> latch.runOnceIfOpen(LatchCalls::mustNotRun))
                .withMessageContaining("XDC latch has no final step");
    }
}
