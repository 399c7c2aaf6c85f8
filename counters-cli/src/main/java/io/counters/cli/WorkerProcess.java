package io.counters.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** The coordinator's end of a {@link DemoWorker}. */
final class WorkerProcess implements AutoCloseable {
    private final Process process;
    private final PrintWriter requests;
    private final BufferedReader replies;
    private volatile boolean killed;

    WorkerProcess(CommonOptions options, String job, Path report) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
        command.addAll(List.of(DemoWorker.COMMAND, job, report.toString(), "--quiet"));
        Optional.ofNullable(options.namespace).ifPresent(namespace -> command.add("--namespace=" + namespace));
        Optional.ofNullable(options.site).ifPresent(site -> command.add("--site=" + site));
        // The store has answered the coordinator, but four JVMs that load a client at once can be very slow.
        command.add("--store-timeout=3m");
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        // Not an argument, which other users could read.
        builder.environment().put("COUNTERS_URI", options.store);
        process = builder.start();
        requests = new PrintWriter(process.getOutputStream(), true, UTF_8);
        replies = process.inputReader(UTF_8);
    }

    /** Returns when the worker has read the file and added its lines, or found that it cannot. */
    void handOver(Path file) throws IOException {
        requests.println(file.toUri().toASCIIString());
        reply(DemoWorker.READ);
    }

    /** Lets a worker that has begun the report finish it. */
    void letGoOn() {
        requests.println();
    }

    void kill() throws InterruptedException {
        killed = true;
        process.destroyForcibly().waitFor();
    }

    boolean wasKilled() {
        return killed;
    }

    long pid() {
        return process.pid();
    }

    /** Waits for one of these replies. */
    String reply(String... expected) throws IOException {
        // The JVM itself may print here too, if its options say so.
        for (String line = replies.readLine(); line != null; line = replies.readLine()) {
            if (List.of(expected).contains(line)) {
                return line;
            }
        }
        throw new Failure(Exit.FAILED, "The worker with process id " + pid() + " stopped unexpectedly");
    }

    /** Lets the worker end by itself, which it does at the end of its input. */
    @Override
    public void close() {
        requests.close();
        try {
            process.waitFor(10, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        process.destroyForcibly();
    }
}
