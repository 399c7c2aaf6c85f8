package io.counters.soak;

import io.counters.Counters;
import io.counters.core.DistributedCounters;
import io.counters.soak.Notes.Phase;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** One store's share of a soak: its server, its traffic and its cleaners. It takes one step at a time. */
final class StoreSoak {
    private static final int CLEANERS = 2;

    interface Step {
        void take(StoreSoak soak) throws Exception;
    }

    private final String name;
    private final Path folder;
    private final Notes notes;
    private final List<Cleaner> cleaners = new ArrayList<>();
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();
    private final AtomicBoolean killIsDue = new AtomicBoolean();
    private volatile Phase phase = Phase.UNMEASURED;
    private SoakedStore store;
    private Counters counters;
    private Traffic traffic;
    private int cleanersStarted;
    private boolean abandoned;

    StoreSoak(String name, Path folder) throws IOException {
        this.name = name;
        this.folder = folder;
        notes = new Notes(name, folder);
    }

    /** Notes a failure and carries on, so that the run has its report. After one before the traffic it does no more. */
    void take(String what, Step step) {
        try {
            if (!abandoned) {
                step.take(this);
            }
        } catch (Exception | AssertionError | LinkageError e) {
            e.printStackTrace();
            notes.error(what, e);
            abandoned = traffic == null;
        }
    }

    void prepare() throws IOException, InterruptedException {
        store = SoakedStore.start(name, folder);
        resources.addAll(store.resources());
        counters = DistributedCounters.builder()
                .uri(store.uri())
                .namespace(SoakedStore.NAMESPACE)
                .timeout(Duration.ofMinutes(1))
                .noCleanUp()
                .build();
        resources.push(counters);
        new LastingData(counters, notes).write();
        replaceCleaners();
    }

    void startTraffic() {
        traffic = new Traffic(counters, notes, () -> phase);
        traffic.start();
    }

    void measure(Phase measured, Duration length) throws InterruptedException {
        phase = measured;
        Thread.sleep(length.toMillis());
        phase = Phase.UNMEASURED;
    }

    private void replaceCleaners() throws IOException, InterruptedException {
        cleaners.removeIf(Cleaner::isKilled);
        while (cleaners.size() < CLEANERS) {
            Path home = folder.resolve(name + "-cleaner-" + ++cleanersStarted);
            cleaners.add(new Cleaner(store.uri(), home, notes, this::killIfDue));
        }
    }

    /** The next cleaner to remove anything dies. It holds the lease, and is in the middle of a pass. */
    void killAtNextRemoval() {
        killIsDue.set(true);
    }

    /** Replaces a cleaner that was killed, and has those clean that do not yet. */
    void switchOn() throws IOException, InterruptedException {
        replaceCleaners();
        notes.event("switch", "on");
        for (Cleaner cleaner : cleaners) {
            cleaner.switchTo(true);
        }
    }

    private void killIfDue(Cleaner cleaner) {
        if (killIsDue.getAndSet(false)) {
            cleaner.kill();
            notes.killed(cleaner.toString());
        }
    }

    void switchOff() throws InterruptedException {
        killIsDue.set(false);
        for (Cleaner cleaner : cleaners) {
            cleaner.switchTo(false);
        }
        notes.event("switch", "off");
    }

    void count() throws Exception {
        notes.counted(store.census().call());
    }

    void finishTraffic() throws InterruptedException {
        traffic.finish();
    }

    void checkLastingData() {
        new LastingData(counters, notes).check();
    }

    Findings findings() {
        return notes.findings();
    }

    void close() {
        cleaners.forEach(Cleaner::kill);
        notes.close();
        for (AutoCloseable resource : resources) {
            try {
                resource.close();
            } catch (Exception e) {
                System.err.println("Could not close " + resource + ": " + e);
            }
        }
    }
}
