package io.counters.clusters;

import io.counters.Counters;
import io.counters.core.DistributedCounters;
import io.counters.history.Histories;
import io.counters.history.Journal;
import io.counters.history.Operation;
import io.counters.processes.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/**
 * Inflicts faults on a store, one in each round, while client processes use it; then checks their histories. The system
 * property {@code faults} asks for at least that many, and {@code seed} repeats their order.
 *
 * @param callsPerSecond of all clients together, while nothing holds them up
 */
record FaultRun(String store, String uri, int callsPerSecond, List<Fault> kinds) {
    private static final int PROGRESS_EVERY = 10;

    void check() throws Exception {
        check(Integer.getInteger("faults", 0), () -> {});
    }

    /** {@code whileIdle} checks the server whenever nobody waits: after each round, and after the clients' close. */
    void check(Runnable whileIdle) throws Exception {
        check(Integer.getInteger("faults", 0), whileIdle);
    }

    void check(int count, Runnable whileIdle) throws Exception {
        long seed = Long.getLong("seed", new Random().nextInt(1_000_000));
        var random = new Random(seed);
        List<Fault> schedule = Fault.schedule(kinds, count, random);
        Path folder = RunFolder.create("fault-runs", store);
        say("%d faults, seed %d, journals and logs in %s".formatted(schedule.size(), seed, folder));

        long began = System.nanoTime();
        var figures = new Figures();
        var clients = new Clients(folder, uri, callsPerSecond, random);
        try (clients) {
            for (int round = 1; round <= schedule.size(); round++) {
                Fault fault = schedule.get(round - 1);
                try {
                    figures.add(fault, round(clients, fault), clients);
                    whileIdle.run();
                } catch (Exception | AssertionError e) {
                    throw new AssertionError("Fault %d, '%s': %s".formatted(round, fault.name(), e.getMessage()), e);
                }
                if (round % PROGRESS_EVERY == 0) {
                    say("%d of %d faults after %d s"
                            .formatted(round, schedule.size(), since(began).toSeconds()));
                }
            }
            clients.closeClients();
            whileIdle.run();
        }

        List<Operation> history = clients.history();
        history.addAll(audit(folder.resolve("audit"), schedule.size()));
        Histories.check(history);
        String report = "the history of %d faults in %d s is sound: %s\n\n%s"
                .formatted(schedule.size(), since(began).toSeconds(), Figures.calls(history), figures.table());
        Files.writeString(folder.resolve("report.md"), report);
        say(report);
        clients.assertClosedCleanly();
        say("passed");
    }

    /** Returns how long after the end of the fault every client was working again. */
    private static Duration round(Clients clients, Fault fault) throws Exception {
        clients.beginRound();
        fault.action().inflict(clients);
        long ended = System.nanoTime();
        clients.expectService();
        Duration recovery = since(ended);
        clients.endRound();
        return recovery;
    }

    /** A new client remembers nothing, so what it reads is what the store holds. */
    private List<Operation> audit(Path file, int rounds) throws IOException, InterruptedException {
        try (var journal = new Journal(file);
                Counters counters = DistributedCounters.builder()
                        .uri(uri)
                        .timeout(Duration.ofMinutes(1))
                        .build()) {
            new Workload(counters, journal).audit(rounds);
        }
        return Journal.read(file);
    }

    private void say(String text) {
        System.out.println(store + ": " + text);
    }

    private static Duration since(long nanoTime) {
        return Duration.ofNanos(System.nanoTime() - nanoTime);
    }
}
