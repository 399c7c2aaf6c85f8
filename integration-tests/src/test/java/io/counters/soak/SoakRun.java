package io.counters.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.soak.Notes.Phase;
import io.counters.stores.RunningStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/**
 * What {@code bin/soak} runs, and no other build does: rounds with clean-up on, between two spells with it off, in step
 * on all stores. See docs/soak.md.
 */
class SoakRun {
    private static final Duration WARMING = Duration.ofSeconds(45);
    private static final Duration SETTLING = Duration.ofSeconds(2);
    private static final Duration OFF = Duration.ofSeconds(90);
    private static final Duration ROUND = Duration.ofSeconds(68);

    /** A new client waits an interval and a lease time, and then has all that expired while clean-up was off. */
    private static final Duration UNTIL_STEADY = Duration.ofSeconds(75);

    private final List<StoreSoak> stores = new ArrayList<>();

    @Test
    void theStoresLevelOffWithNothingLostAndCallersUnhurt() throws IOException, InterruptedException {
        Path folder = Path.of(System.getProperty("soak.folder"));
        Duration length = Duration.ofMinutes(Long.getLong("soak.minutes"));
        for (String name : RunningStore.chosen()) {
            stores.add(new StoreSoak(name, folder));
        }
        try {
            onEach("starting", StoreSoak::prepare);
            onEach("starting the traffic", StoreSoak::startTraffic);
            Instant began = Instant.now();
            Thread.sleep(WARMING.toMillis());
            measure(Phase.OFF, OFF);
            onEach("switching clean-up on", StoreSoak::switchOn);
            Thread.sleep(UNTIL_STEADY.toMillis());
            for (int round = 1; Instant.now().plus(OFF).isBefore(began.plus(length)); round++) {
                run(round);
                writeReport(folder.resolve("report-so-far.md"));
                System.out.printf(
                        "Round %d ended after %d s%n",
                        round, Duration.between(began, Instant.now()).toSeconds());
            }
            onEach("switching clean-up off", StoreSoak::switchOff);
            // Calls get faster as the JVMs warm. With the off side at both ends, that favours neither.
            measure(Phase.OFF, OFF);
            onEach("checking the totals", StoreSoak::finishTraffic);
            onEach("checking the lasting data", StoreSoak::checkLastingData);
            writeReport(folder.resolve("report.md"));
            Files.deleteIfExists(folder.resolve("report-so-far.md"));
        } finally {
            stores.forEach(StoreSoak::close);
        }
        assertThat(verdicts()).flatMap(Verdict::misses).isEmpty();
    }

    /** Processes start, and records are counted, only while no call is measured. */
    private void run(int round) throws InterruptedException {
        if (round % 2 == 0) {
            stores.forEach(StoreSoak::killAtNextRemoval);
        }
        measure(Phase.ON, ROUND);
        onEach("counting the records", StoreSoak::count);
        onEach("replacing a cleaner", StoreSoak::switchOn);
    }

    private void measure(Phase phase, Duration length) throws InterruptedException {
        Thread.sleep(SETTLING.toMillis());
        onEach("measuring", store -> store.measure(phase, length));
    }

    private void onEach(String what, StoreSoak.Step step) {
        stores.stream()
                .map(store ->
                        CompletableFuture.runAsync(() -> store.take(what, step), task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private List<Verdict> verdicts() {
        return stores.stream().map(StoreSoak::findings).map(Verdict::new).toList();
    }

    private void writeReport(Path file) throws IOException {
        Files.writeString(file, Verdict.report(verdicts()));
    }
}
