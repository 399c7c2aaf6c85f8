package io.counters.upgrade;

import static io.counters.upgrade.Fleet.EAST;
import static io.counters.upgrade.Fleet.NO_SITE;
import static io.counters.upgrade.Request.ABORT;
import static io.counters.upgrade.Request.ABORT_REASON;
import static io.counters.upgrade.Request.BEGIN_WAIT;
import static io.counters.upgrade.Request.COUNT_DOWN;
import static io.counters.upgrade.Request.COUNT_DOWN_TASK;
import static io.counters.upgrade.Request.COUNT_UP;
import static io.counters.upgrade.Request.DONE;
import static io.counters.upgrade.Request.END_WAIT;
import static io.counters.upgrade.Request.FINISHED_TASKS;
import static io.counters.upgrade.Request.GET_COUNT;
import static io.counters.upgrade.Request.IS_FINISHED;
import static io.counters.upgrade.Request.IS_WAITING;
import static io.counters.upgrade.Request.JOIN_LATCH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.LatchAbortedException;
import io.counters.LatchOptions;
import io.counters.LatchProgress;
import io.counters.StepState;
import io.counters.StoreRejectedException;
import io.counters.spi.Cell;
import io.counters.spi.Mark;
import io.counters.tck.SettableClock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** The release's process as a worker of jobs that use what it lacks. Today's workers are clients in this process. */
record JobsBesideTheRelease(Fleet fleet) {
    private static final List<String> TASKS =
            IntStream.range(10, 34).mapToObj(i -> "task-" + i).toList();

    /** The release reports each task as a success just as today's worker reports it as a failure. */
    void shareALatchOfOneRecord() {
        Client release = fleet.releaseAt(NO_SITE);
        try (Counters today = fleet.place().client(NO_SITE).build()) {
            LatchOptions options = LatchOptions.defaults()
                    .withMaxFailures(TASKS.size() + 1)
                    .withStepLease(Duration.ofMinutes(1))
                    .withExpireAfterWrite(Request.LONG_LIFE);
            DistributedCountDownLatch job = today.createCountDownLatch("job", TASKS.size() + 2, options);
            List<String> failed = new ArrayList<>(List.of("first"));
            assertThat(release.call(JOIN_LATCH, "job", TASKS.size() + 2)).isEqualTo(DONE);
            release.call(BEGIN_WAIT, "job");

            fleet.whileSweeping(() -> {
                assertThat(job.fail("first", "on purpose")).isTrue();
                assertThat(release.call(COUNT_DOWN_TASK, "job", "first")).isEqualTo("false");
                for (String task : TASKS) {
                    CompletableFuture<String> succeeded = release.send(COUNT_DOWN_TASK, "job", task);
                    if (task.endsWith("0")) {
                        succeeded.join();
                    }
                    if (job.fail(task, "on purpose")) {
                        failed.add(task);
                    }
                    assertThat(succeeded.join()).as(task).isEqualTo(String.valueOf(!failed.contains(task)));
                }
                assertThat(release.call(GET_COUNT, "job")).isEqualTo("1");
                assertThat(release.call(IS_WAITING, "job")).isEqualTo("true");
                assertThat(runStep(job, () -> {})).isFalse();

                assertThat(release.call(COUNT_DOWN_TASK, "job", "last")).isEqualTo("true");

                assertThat(release.call(END_WAIT, "job")).isEqualTo(DONE);
                // The release writes the record while the step holds it.
                assertThat(runStep(job, () -> release.call(COUNT_DOWN_TASK, "job", "late")))
                        .isTrue();
            });

            assertFinished(today, "job", TASKS.size() + 2, failed);
            assertThat(release.call(GET_COUNT, "job")).isEqualTo("0");
            assertThat(release.call(FINISHED_TASKS, "job"))
                    .isEqualTo(job.finishedTasks().sorted().toList().toString());
        }
    }

    void passTheLimitOnTheLastTask() {
        Client release = fleet.releaseAt(NO_SITE);
        try (Counters today = fleet.place().client(NO_SITE).build()) {
            var job = today.createCountDownLatch(
                    "strict", 2, LatchOptions.defaults().withMaxFailures(0));
            assertThat(release.call(COUNT_DOWN_TASK, "strict", "first")).isEqualTo("true");
            release.call(BEGIN_WAIT, "strict");

            assertThat(job.fail("last", "on purpose")).isTrue();

            assertThrows(LatchAbortedException.class, release, END_WAIT, "strict", "");
            assertThrows(LatchAbortedException.class, release, GET_COUNT, "strict", "");
        }
    }

    /** The latch is older than its lifetime, and so is the last write to some of its shards. */
    void meetAShardedLatch() {
        var place = new Place(fleet.place().uri(), "sharded-job");
        Fleet there = fleet.in(place);
        Duration pause = Request.LONG_LIFE.multipliedBy(3).dividedBy(4);
        for (String site : List.of(NO_SITE, EAST)) {
            SettableClock clock = SettableClock.startingAt(Instant.now().minus(pause.multipliedBy(2)));
            Client release = there.releaseAt(site);
            try (Counters today = place.client(site).clock(clock).noCleanUp().build();
                    var stored = new StoredRecords(place)) {
                var options = LatchOptions.defaults().withShards(8).withExpireAfterWrite(Request.LONG_LIFE);
                DistributedCountDownLatch job = today.createCountDownLatch("job", TASKS.size() + 3, options);
                job.countDownAll(TASKS);
                clock.advance(pause);
                job.fail("failed", "on purpose");
                clock.advance(pause);
                job.countDown("recent");
                List<Cell> cells = stored.cells();
                List<Mark> marks = stored.marks();

                assertRejectsEveryCall(release);
                for (String sweeper : List.of(NO_SITE, EAST)) {
                    assertThat(there.releaseAt(sweeper).sweep()).isZero();
                }

                assertThat(stored.cells()).containsExactlyInAnyOrderElementsOf(cells);
                assertThat(stored.marks())
                        .containsExactlyInAnyOrderElementsOf(marks)
                        .hasSizeGreaterThan(TASKS.size());
                assertThat(job.countDownAll(TASKS)).isEmpty();
                assertThat(job.countDown("last")).isTrue();
                assertThat(runStep(job, release::sweep)).isTrue();
                assertRejectsEveryCall(release);
                assertFinished(today, "job", TASKS.size() + 3, List.of("failed"));
            }
        }
    }

    private static void assertRejectsEveryCall(Client release) {
        release.call(BEGIN_WAIT, "job");
        for (Request request : List.of(
                END_WAIT,
                GET_COUNT,
                COUNT_DOWN,
                COUNT_DOWN_TASK,
                COUNT_UP,
                IS_FINISHED,
                FINISHED_TASKS,
                ABORT,
                ABORT_REASON)) {
            assertThrows(StoreRejectedException.class, release, request, "job", "last");
        }
        assertThrows(StoreRejectedException.class, release, JOIN_LATCH, "job", TASKS.size() + 3);
    }

    private static void assertThrows(Class<?> exception, Client client, Request request, String name, Object argument) {
        assertThatThrownBy(() -> client.call(request, name, argument))
                .as("%s", request)
                .hasMessageContaining(exception.getName());
    }

    private static void assertFinished(Counters today, String name, int total, List<String> failed) {
        DistributedCountDownLatch job = today.getCountDownLatch(name);
        LatchProgress split = job.progress();
        assertThat(List.of(split.pending(), split.succeeded(), split.failed()))
                .containsExactly(0L, (long) total - failed.size(), (long) failed.size());
        assertThat(job.failedTasks()).containsExactlyInAnyOrderElementsOf(failed);
        assertThat(today.admin().describeLatch(name).stepState()).isEqualTo(StepState.COMPLETED);
        assertThat(runStep(job, () -> {})).isFalse();
    }

    private static boolean runStep(DistributedCountDownLatch job, Runnable step) {
        try {
            return job.runOnceIfOpen(step);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
