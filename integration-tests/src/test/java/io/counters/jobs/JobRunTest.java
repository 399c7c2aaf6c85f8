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
import io.counters.servers.AerospikeCluster;
import io.counters.servers.DatastoreEmulator;
import io.counters.servers.EtcdCluster;
import io.counters.servers.HBaseCluster;
import io.counters.servers.PostgresqlServer;
import io.counters.servers.RedisServer;
import io.counters.servers.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A whole job on a real store, with four worker processes. The system properties {@code job.stores} and
 * {@code job.shards} are lists, which {@code bin/job} sets.
 */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "it freezes a process with a signal")
class JobRunTest {
    private static final Map<String, Supplier<Server>> SERVERS = Map.ofEntries(
            Map.entry("etcd", EtcdCluster::start),
            Map.entry("aerospike", AerospikeCluster::start),
            Map.entry("hbase", HBaseCluster::start),
            Map.entry("postgresql", PostgresqlServer::start),
            Map.entry("redis", RedisServer::start),
            Map.entry("datastore", DatastoreEmulator::optimistic));

    private static final String SQLITE = "sqlite";
    private static final int WORKERS = 4;
    private static final Duration LEASE = Duration.ofSeconds(3);
    private static final List<String> TASKS =
            IntStream.range(0, 10_000).mapToObj("task-%04d"::formatted).toList();

    static List<String> stores() {
        var known = new TreeSet<>(SERVERS.keySet());
        known.add(SQLITE);
        List<String> named = words("job.stores", SQLITE).toList();
        if (named.equals(List.of("all"))) {
            return List.copyOf(known);
        }
        assertThat(named).as("the stores to run on").isSubsetOf(known);
        return named;
    }

    private static Stream<String> words(String property, String otherwise) {
        return Stream.of(System.getProperty(property, otherwise)
                        .toLowerCase(Locale.ROOT)
                        .split("[\\s,]+"))
                .filter(word -> !word.isEmpty())
                .distinct();
    }

    @ParameterizedTest
    @MethodSource("stores")
    void endsWithTheExactSplitAndItsStepCompleteThoughOneWorkerIsKilledAndOneFrozen(String store) throws Exception {
        Path runs = Files.createDirectories(Path.of("target", "jobs").toAbsolutePath());
        Path folder = Files.createTempDirectory(runs, store + "-");
        try (Server server = store.equals(SQLITE) ? null : SERVERS.get(store).get()) {
            String uri = server == null ? "sqlite:" + folder.resolve("counters.db") : server.uri();
            for (int shards : words("job.shards", "1").map(Integer::valueOf).toList()) {
                long began = System.nanoTime();
                LatchProgress split = run(uri, shards, folder);
                System.out.printf(
                        "%s, shards %d: %d succeeded, %d failed, step complete, %.0f s%n",
                        store, shards, split.succeeded(), split.failed(), (System.nanoTime() - began) / 1e9);
            }
        }
    }

    private static LatchProgress run(String uri, int shards, Path folder) throws IOException, InterruptedException {
        String name = "job-" + shards;
        try (Counters counters = WorkerMain.connect(uri);
                var queue = new JobQueue()) {
            DistributedCountDownLatch job = counters.createCountDownLatch(
                    name,
                    TASKS.size(),
                    LatchOptions.defaults().withShards(shards).withStepLease(LEASE));
            for (int i = 1; i <= WORKERS; i++) {
                queue.startWorker(uri, name, folder.resolve(name + "-worker-" + i + ".log"));
            }
            queue.runUntil(() -> queue.reporters(Event.READY).size() == WORKERS);
            queue.addAll(TASKS);

            queue.runUntil(() -> queue.acknowledged.size() >= TASKS.size() / 2);
            Worker killed = queue.workers.get(0);
            killed.kill();
            assertThat(killed.inHand).isNotEmpty();
            queue.giveUpOn(killed);

            queue.runUntil(() -> !queue.reporters(Event.STEP_BEGAN).isEmpty());
            assertThat(job.getCount()).isZero();
            Worker frozen = queue.reporters(Event.STEP_BEGAN).get(0);
            freeze(frozen, counters);
            queue.giveUpOn(frozen);
            queue.workers.stream()
                    .filter(worker -> !worker.equals(frozen))
                    .forEach(worker -> worker.send(WorkerMain.FINISH));

            queue.runUntil(() -> queue.acknowledged.size() == TASKS.size());
            assertThat(counters.admin().describeLatch(name).stepState()).isEqualTo(StepState.COMPLETED);

            frozen.signal("CONT");
            queue.runUntil(
                    () -> queue.workers.stream().allMatch(worker -> worker.equals(killed) || worker.inHand.isEmpty()));
            assertThat(queue.reporters(Event.STEP_INTERRUPTED)).containsOnly(frozen);
            assertThat(queue.reporters(Event.STEP_COMPLETED)).hasSize(1).doesNotContain(frozen);
            assertThat(job.runOnceIfOpen(() -> {})).isFalse();
            return assertExactSplit(job);
        }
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
