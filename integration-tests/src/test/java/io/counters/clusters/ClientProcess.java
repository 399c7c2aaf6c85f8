package io.counters.clusters;

import io.counters.history.Journal;
import io.counters.history.Operation;
import io.counters.processes.ChildJvm;
import io.counters.servers.Programs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** The driver's end of one {@link ClientMain}. Its journal and its log are kept in a folder of its own. */
final class ClientProcess {
    final Events events = new Events();

    /** What its state listener was told, in order. */
    final List<String> told = new CopyOnWriteArrayList<>();

    private final Path folder;
    private final ChildJvm jvm;
    private final CompletableFuture<Void> drained;

    ClientProcess(Path folder, String uri, int callsPerSecond) throws IOException {
        this.folder = Files.createDirectories(folder);
        jvm = new ChildJvm(folder.resolve("log"), 256, ClientMain.class, uri, String.valueOf(callsPerSecond));
        drained = CompletableFuture.runAsync(this::listen, task -> new Thread(task, "client-output").start());
    }

    private void listen() {
        try (BufferedReader lines = jvm.output();
                Writer journal = Files.newBufferedWriter(folder.resolve("journal"))) {
            for (String line; (line = lines.readLine()) != null; ) {
                if (!line.startsWith(Events.PREFIX)) {
                    journal.write(line + "\n");
                } else if (events.receive(line).startsWith("told ")) {
                    told.add(line.substring(line.lastIndexOf(' ') + 1));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void send(String command) {
        jvm.send(command);
    }

    /** Returns whether such an event has happened since that time. Fails if the process has ended. */
    boolean saw(long since, String event) {
        if (!jvm.process().isAlive()) {
            throw new AssertionError(this + " exited with " + jvm.process().exitValue());
        }
        return !events.since(since, event).isEmpty();
    }

    boolean wasLastTold(String state) {
        return !told.isEmpty() && told.get(told.size() - 1).equals(state);
    }

    void signal(String signal) {
        jvm.signal(signal);
    }

    /** Makes writes past this offset of any file fail. Takes a number of bytes, or {@code unlimited}. */
    void limitFileSize(String limit) {
        String prlimit = Programs.require("prlimit", "util-linux");
        Programs.run(folder, List.of(prlimit, "--pid=" + jvm.process().pid(), "--fsize=" + limit + ":"));
    }

    /** Sends SIGKILL, and takes in all that the process wrote. */
    void kill() {
        jvm.kill();
        drained.join();
    }

    List<Operation> history() throws IOException {
        return Journal.read(folder.resolve("journal"));
    }

    @Override
    public String toString() {
        return "the client in " + folder;
    }
}
