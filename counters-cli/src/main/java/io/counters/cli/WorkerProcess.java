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

    WorkerProcess(CommonOptions options, String job) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
        command.addAll(List.of(DemoWorker.COMMAND, job, "--quiet"));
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

    /** Has the file counted, and returns whether its task had been finished before. */
    boolean count(Path file) throws IOException {
        handOver(file);
        return reply(DemoWorker.FIRST, DemoWorker.REPEAT).equals(DemoWorker.REPEAT);
    }

    /** Kills the worker at the worst time: just when it has added the file's lines and is reporting the task. */
    void killDuring(Path file) throws IOException, InterruptedException {
        handOver(file);
        process.destroyForcibly().waitFor();
    }

    long pid() {
        return process.pid();
    }

    private void handOver(Path file) throws IOException {
        requests.println(file.toUri().toASCIIString());
        reply(DemoWorker.ADDED);
    }

    private String reply(String... expected) throws IOException {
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
