package io.counters.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.soak.Notes.Phase;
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
 * What {@code bin/soak} runs, and no other build does: rounds with clean-up off and then on, in step on all stores. See
 * docs/soak.md.
 */
class SoakRun {
    private static final Duration SETTLING = Duration.ofSeconds(2);
    private static final Duration OFF = Duration.ofSeconds(15);
    private static final Duration ON = Duration.ofSeconds(20);

    /** A new client waits an interval, and then as long for the old lease to lapse. That is no time with clean-up. */
    private static final Duration UNTIL_CLEANING = CleanerMain.INTERVAL.multipliedBy(2);

    /** The stores share the processors. Were all to start on their backlogs at once, each would be charged for all. */
    private static final Duration STAGGER = Duration.ofMillis(2_750);

    private final List<StoreSoak> stores = new ArrayList<>();

    @Test
    void theStoresLevelOffWithNothingLostAndCallersUnhurt() throws IOException, InterruptedException {
        Path folder = Path.of(System.getProperty("soak.folder"));
        Duration length = Duration.ofMinutes(Long.getLong("soak.minutes"));
        for (String name : System.getProperty("soak.stores").split(",", -1)) {
            stores.add(new StoreSoak(name, folder));
        }
        try {
            onEach("starting", StoreSoak::prepare);
            onEach("starting the traffic", StoreSoak::startTraffic);
            Instant began = Instant.now();
            for (int round = 1; Instant.now().isBefore(began.plus(length)); round++) {
                run(round);
                writeReport(folder.resolve("report-so-far.md"));
                System.out.printf(
                        "Round %d ended after %d s%n",
                        round, Duration.between(began, Instant.now()).toSeconds());
            }
            onEach("checking the totals", StoreSoak::finishTraffic);
            onEach("checking the lasting data", StoreSoak::checkLastingData);
            writeReport(folder.resolve("report.md"));
            Files.deleteIfExists(folder.resolve("report-so-far.md"));
        } finally {
            stores.forEach(StoreSoak::close);
        }
        assertThat(verdicts()).flatMap(Verdict::misses).isEmpty();
    }

    /** Processes start, and records are counted, only while no call is measured. The first round warms the JVMs. */
    private void run(int round) throws InterruptedException {
        Thread.sleep(SETTLING.toMillis());
        onEach("measuring", store -> store.measure(round == 1 ? Phase.UNMEASURED : Phase.OFF, OFF));

        onEach("replacing a cleaner", StoreSoak::replaceCleaners);
        onEach("cleaning up", store -> {
            Thread.sleep(STAGGER.toMillis() * stores.indexOf(store));
            store.switchOn(round % 2 == 0);
            Thread.sleep(UNTIL_CLEANING.toMillis());
            store.measure(round == 1 ? Phase.UNMEASURED : Phase.ON, ON);
        });

        onEach("switching clean-up off", StoreSoak::switchOff);
        onEach("counting the records", StoreSoak::count);
        // Whatever a new JVM still costs after its start falls on each side in turn.
        if (round % 4 == 0) {
            onEach("replacing a cleaner", StoreSoak::replaceCleaners);
        }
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
