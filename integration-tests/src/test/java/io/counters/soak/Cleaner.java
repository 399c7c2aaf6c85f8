package io.counters.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.servers.Programs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The driver's end of one {@link CleanerMain}. */
final class Cleaner {
    private static final int PATIENCE_SECONDS = 180;

    private final Path folder;
    private final Process process;
    private final PrintStream commands;
    private final Semaphore ready = new Semaphore(0);
    private volatile boolean killed;
    private boolean on;

    /** Starts the process, switched off, and waits for it. {@code onRemoval} is told whenever it has removed records. */
    Cleaner(String uri, Path folder, Notes notes, Consumer<Cleaner> onRemoval)
            throws IOException, InterruptedException {
        this.folder = Files.createDirectories(folder);
        List<String> command = Programs.java();
        command.addAll(List.of("-Xmx128m", "-XX:-UsePerfData", "-Djava.io.tmpdir=" + folder));
        command.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), CleanerMain.class.getName(), uri));
        process = new ProcessBuilder(command)
                .redirectError(folder.resolve("log").toFile())
                .start();
        commands = new PrintStream(process.getOutputStream(), true, UTF_8);
        new Thread(() -> listen(notes, onRemoval), "cleaner-output").start();
        awaitReady();
    }

    private void listen(Notes notes, Consumer<Cleaner> onRemoval) {
        try (BufferedReader lines = process.inputReader(UTF_8)) {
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
            commands.println();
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
        // Process.destroyForcibly would close the pipe under its reader.
        process.toHandle().destroyForcibly();
        process.onExit().join();
    }

    @Override
    public String toString() {
        return folder.getFileName().toString();
    }
}
