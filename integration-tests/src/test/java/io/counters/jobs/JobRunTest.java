package io.counters.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.LatchOptions;
import io.counters.LatchProgress;
import io.counters.OutcomeUnknownException;
import io.counters.StepState;
import io.counters.StoreUnavailableException;
import io.counters.jobs.WorkerMain.Event;
import io.counters.processes.Report;
import io.counters.processes.RunFolder;
import io.counters.processes.WorkQueue;
import io.counters.processes.Worker;
import io.counters.stores.PatientClient;
import io.counters.stores.RunningStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A whole job on a real store, with four worker processes. {@code bin/job} sets the system property {@code job.shards}. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "it freezes a process with a signal")
class JobRunTest {
    private static final int WORKERS = 4;
    private static final Duration LEASE = Duration.ofSeconds(3);
    private static final List<String> TASKS =
            IntStream.range(0, 10_000).mapToObj("task-%04d"::formatted).toList();

    private final List<Report> steps = new ArrayList<>();

    @ParameterizedTest
    @MethodSource("io.counters.stores.RunningStore#chosen")
    void endsWithTheExactSplitAndItsStepCompleteThoughOneWorkerIsKilledAndOneFrozen(String store) throws Exception {
        Path folder = RunFolder.create("jobs", store);
        List<Integer> shardCounts = Stream.of(
                        System.getProperty("job.shards", "1").strip().split("[ ,]+"))
                .map(Integer::valueOf)
                .distinct()
                .toList();
        try (var running = RunningStore.start(store, folder)) {
            for (int shards : shardCounts) {
                long began = System.nanoTime();
                LatchProgress split = run(running.uri(), shards, folder);
                System.out.printf(
                        "%s, shards %d: %d succeeded, %d failed, step complete, %.0f s%n",
                        store, shards, split.succeeded(), split.failed(), (System.nanoTime() - began) / 1e9);
            }
        }
    }

    private LatchProgress run(String uri, int shards, Path folder) throws IOException, InterruptedException {
        String name = "job-" + shards;
        steps.clear();
        try (Counters counters = PatientClient.builder().uri(uri).build();
                var queue = new WorkQueue(steps::add)) {
            DistributedCountDownLatch job = counters.createCountDownLatch(
                    name,
                    TASKS.size(),
                    LatchOptions.defaults().withShards(shards).withStepLease(LEASE));
            List<Worker> workers = queue.start(WORKERS, folder.resolve(name), WorkerMain.class, uri, name);
            TASKS.forEach(queue::add);

            queue.runUntil(() -> queue.acknowledged().size() >= TASKS.size() / 2);
            Worker killed = workers.get(0);
            killed.kill();
            assertThat(killed.inHand()).isNotEmpty();
            queue.giveUpOn(killed);

            queue.runUntil(() -> !reporters(Event.STEP_BEGAN).isEmpty());
            assertThat(job.getCount()).isZero();
            Worker frozen = reporters(Event.STEP_BEGAN).get(0);
            freeze(frozen, counters);
            queue.giveUpOn(frozen);
            workers.stream().filter(worker -> !worker.equals(frozen)).forEach(worker -> worker.give(WorkerMain.FINISH));

            queue.runUntil(() -> queue.acknowledged().containsAll(TASKS));
            assertThat(counters.admin().describeLatch(name).stepState()).isEqualTo(StepState.COMPLETED);

            frozen.signal("CONT");
            queue.runUntil(() -> workers.stream()
                    .allMatch(worker -> worker.equals(killed) || worker.inHand().isEmpty()));
            assertThat(reporters(Event.STEP_INTERRUPTED)).containsOnly(frozen);
            assertThat(reporters(Event.STEP_COMPLETED)).hasSize(1).doesNotContain(frozen);
            assertThat(job.runOnceIfOpen(() -> {})).isFalse();
            return assertExactSplit(job);
        }
    }

    /** Returns who has reported this event, in order. */
    private List<Worker> reporters(Event event) {
        return steps.stream().filter(step -> step.is(event)).map(Report::worker).toList();
    }

    /** A process that is frozen within a SQLite transaction stops every writer, so then it is tried again. */
    private static void freeze(Worker worker, Counters counters) {
        while (true) {
            worker.signal("STOP");
            try {
                counters.withTimeout(LEASE).atomicLong("writable").increment();
                return;
            } catch (StoreUnavailableException | OutcomeUnknownException e) {
                worker.signal("CONT");
                counters.atomicLong("writable").increment();
            }
        }
    }

    private static LatchProgress assertExactSplit(DistributedCountDownLatch job) {
        List<String> failed = TASKS.stream().filter(WorkerMain::fails).toList();
        LatchProgress split = job.progress();
        assertThat(split.pending()).isZero();
        assertThat(split.failed()).isEqualTo(failed.size()).isPositive();
        assertThat(split.succeeded()).isEqualTo(TASKS.size() - failed.size());
        assertThat(job.failedTasks().sorted().toList()).isEqualTo(failed);
        assertThat(job.finishedTasks().sorted().toList()).isEqualTo(TASKS);
        return split;
    }
}
