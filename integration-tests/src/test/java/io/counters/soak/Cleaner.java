package io.counters.soak;

import io.counters.processes.ChildJvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The driver's end of one {@link CleanerMain}. */
final class Cleaner {
    private static final int PATIENCE_SECONDS = 180;

    private final Path folder;
    private final ChildJvm jvm;
    private final Semaphore ready = new Semaphore(0);
    private volatile boolean killed;
    private boolean on;

    /** Starts the process, switched off, and waits for it. {@code onRemoval} is told whenever it has removed records. */
    Cleaner(String uri, Path folder, Notes notes, Consumer<Cleaner> onRemoval)
            throws IOException, InterruptedException {
        this.folder = Files.createDirectories(folder);
        jvm = new ChildJvm(folder.resolve("log"), 128, CleanerMain.class, uri);
        new Thread(() -> listen(notes, onRemoval), "cleaner-output").start();
        awaitReady();
    }

    private void listen(Notes notes, Consumer<Cleaner> onRemoval) {
        try (BufferedReader lines = jvm.output()) {
            for (String line; (line = lines.readLine()) != null; ) {
                if (line.equals(CleanerMain.READY)) {
                    ready.release();
                } else if (line.startsWith(CleanerMain.REMOVED)) {
                    notes.event("cleaner", this + "\t" + line);
                    onRemoval.accept(this);
                } else {
                    notes.error(toString(), line);
                }
            }
        } catch (IOException e) {
            notes.event("cleaner", this + "\t" + e);
        }
        if (!killed) {
            notes.error(toString(), "it ended by itself; see " + folder);
            kill();
        }
        ready.release();
    }

    void switchTo(boolean cleaning) throws InterruptedException {
        if (on != cleaning && !killed) {
            on = cleaning;
            jvm.send("");
            awaitReady();
        }
    }

    private void awaitReady() throws InterruptedException {
        if (!ready.tryAcquire(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
            kill();
            throw new IllegalStateException(this + " does not answer; see " + folder);
        }
    }

    boolean isKilled() {
        return killed;
    }

    /** Sends SIGKILL. */
    void kill() {
        killed = true;
        jvm.kill();
    }

    @Override
    public String toString() {
        return folder.getFileName().toString();
    }
}
