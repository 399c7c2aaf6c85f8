package io.counters.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.jobs.WorkerMain.Event;
import io.counters.servers.Programs;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The queue's end of one {@link WorkerMain}. */
final class Worker {
    record Report(Worker worker, Event event, String task) {}

    /** The tasks that it was given and has not acknowledged. */
    final Set<String> inHand = new HashSet<>();

    private final Path log;
    private final Process process;
    private final PrintStream input;
    private volatile boolean killed;

    Worker(String uri, String latch, Path log, Consumer<Report> listener) throws IOException {
        this.log = log;
        List<String> command = Programs.java();
        command.addAll(List.of("-Xmx256m", "-XX:-UsePerfData", "-Djava.io.tmpdir=" + log.getParent()));
        command.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), WorkerMain.class.getName(), uri, latch));
        var builder = new ProcessBuilder(command).redirectError(log.toFile());
        builder.environment().put("NO_GCE_CHECK", "true");
        process = builder.start();
        input = new PrintStream(process.getOutputStream(), true, UTF_8);
        new Thread(() -> listen(listener), "worker-output").start();
    }

    private void listen(Consumer<Report> listener) {
        process.inputReader(UTF_8)
                .lines()
                .map(line -> line.split(" ", 2))
                .forEach(words -> listener.accept(new Report(this, Event.valueOf(words[0]), words[1])));
        if (!killed) {
            listener.accept(new Report(this, Event.FAILED, "the process has ended"));
        }
    }

    void send(String line) {
        input.println(line);
    }

    void signal(String signal) {
        Programs.run(log.getParent(), List.of("/bin/sh", "-c", "kill -" + signal + " " + process.pid()));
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
        return "the worker with the log " + log;
    }
}
