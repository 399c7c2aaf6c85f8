package io.counters.processes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.servers.Programs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;

/** A JVM that runs a class of these tests. Its errors go to a log, and its temporary files beside that. */
public final class ChildJvm {
    public static final String SAME_CLASS_PATH = System.getProperty("java.class.path");

    private final Process process;
    private final PrintStream input;

    public ChildJvm(Path log, int heapMegabytes, Class<?> main, String... arguments) throws IOException {
        this(log, heapMegabytes, SAME_CLASS_PATH, main, arguments);
    }

    public ChildJvm(Path log, int heapMegabytes, String classPath, Class<?> main, String... arguments)
            throws IOException {
        List<String> command = Programs.java();
        command.addAll(
                List.of("-Xmx" + heapMegabytes + "m", "-XX:-UsePerfData", "-Djava.io.tmpdir=" + log.getParent()));
        command.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
        command.addAll(List.of("-cp", classPath, main.getName()));
        command.addAll(List.of(arguments));
        var builder = new ProcessBuilder(command).redirectError(log.toFile());
        // Google's libraries would otherwise probe the metadata address.
        builder.environment().put("NO_GCE_CHECK", "true");
        process = builder.start();
        input = new PrintStream(process.getOutputStream(), true, UTF_8);
    }

    public Process process() {
        return process;
    }

    public BufferedReader output() {
        return process.inputReader(UTF_8);
    }

    public void send(String line) {
        input.println(line);
    }

    public void signal(String signal) {
        Programs.signal(process, signal);
    }

    /** Sends SIGKILL, and waits for the end. What the process printed can still be read. */
    public void kill() {
        // Process.destroyForcibly would close the pipe with lines still in it.
        process.toHandle().destroyForcibly();
        process.onExit().join();
    }
}
