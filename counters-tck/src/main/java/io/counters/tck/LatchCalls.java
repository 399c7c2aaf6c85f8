package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.fail;

import io.counters.DistributedCountDownLatch;
import io.counters.DistributedCountUpDownLatch;
import io.counters.LatchAbortedException;
import io.counters.LatchNotFoundException;
import io.counters.LatchProgress;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ThrowingRunnable;

/** Checks that every method of a latch's handle tells the same story. */
final class LatchCalls {
    private LatchCalls() {}

    static void assertAllNotFound(DistributedCountDownLatch latch) {
        Map<String, ThrowingRunnable> calls = countingAndWaiting(latch);
        calls.put("abort", () -> latch.abort("reason"));
        calls.put("progress", latch::progress);
        calls.put("failedTasks", () -> latch.failedTasks().forEach(task -> {}));
        calls.put("isFinished", () -> latch.isFinished("task"));
        calls.put("finishedTasks", () -> latch.finishedTasks().forEach(task -> {}));
        calls.forEach((name, call) ->
                assertThat(catchThrowable(call::run)).as(name).isInstanceOf(LatchNotFoundException.class));
    }

    static void assertAllAborted(DistributedCountDownLatch latch, String reason) {
        countingAndWaiting(latch)
                .forEach((name, call) -> assertThat(catchThrowable(call::run))
                        .as(name)
                        .isInstanceOfSatisfying(
                                LatchAbortedException.class,
                                e -> assertThat(e.reason()).isEqualTo(reason)));
    }

    static void assertSplit(DistributedCountDownLatch latch, long pending, long succeeded, long failed) {
        LatchProgress progress = latch.progress();
        assertThat(List.of(progress.pending(), progress.succeeded(), progress.failed(), progress.total()))
                .as("pending, succeeded, failed and total")
                .containsExactly(pending, succeeded, failed, pending + succeeded + failed);
    }

    /** A step that the test does not expect to run. */
    static void mustNotRun() {
        fail("The step ran");
    }

    private static Map<String, ThrowingRunnable> countingAndWaiting(DistributedCountDownLatch latch) {
        Map<String, ThrowingRunnable> calls = new LinkedHashMap<>();
        calls.put("countDown", latch::countDown);
        calls.put("countDown of a task", () -> latch.countDown("task"));
        calls.put("countDownAsync", () -> Subject.resultOf(latch.countDownAsync("task")));
        calls.put("countDownAll", () -> latch.countDownAll(List.of("task", "another")));
        calls.put("fail", () -> latch.fail("task", "reason"));
        if (latch instanceof DistributedCountUpDownLatch upDown) {
            calls.put("countUp", () -> upDown.countUp("task"));
        }
        calls.put("getCount", latch::getCount);
        calls.put("await with no time", () -> latch.await(Duration.ZERO));
        calls.put("timed await", () -> latch.await(Subject.PATIENCE));
        calls.put("await", latch::await);
        calls.put("awaitAsync", () -> Subject.resultOf(latch.awaitAsync()));
        return calls;
    }
}
