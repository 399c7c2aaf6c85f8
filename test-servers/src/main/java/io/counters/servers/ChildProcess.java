package io.counters.servers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;

/** One process of a server. It dies with this JVM, even if the JVM is killed. */
class ChildProcess {
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final int TAIL_LINES = 40;

    // The JVM holds the other end of standard input, so its end of file is the JVM's death.
    private static final String DIE_WITH_PARENT =
            "exec 3<&0; (read -r _ <&3; kill -9 $$) >/dev/null 2>&1 & exec \"$@\" </dev/null 3<&-";

    private final String name;
    private final Path log;
    private final ProcessBuilder builder;
    private volatile Process process;

    /** Starts the command in the folder, which also gets its log. */
    ChildProcess(String name, Path folder, List<String> command) {
        this.name = name;
        this.log = folder.resolve(name + ".log");
        var wrapped = new ArrayList<>(List.of("/bin/sh", "-c", DIE_WITH_PARENT, name));
        wrapped.addAll(command);
        builder = new ProcessBuilder(wrapped).directory(folder.toFile());
        builder.redirectErrorStream(true).redirectOutput(log.toFile());
        // Google's libraries would otherwise probe the metadata address.
        builder.environment().put("NO_GCE_CHECK", "true");
        process = spawn(builder);
    }

    long pid() {
        return process.pid();
    }

    boolean isAlive() {
        return process.isAlive();
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** Ends the process for good. */
    void stop() {
        kill();
    }

    /** Gives a process that was told to end ten seconds to do so. */
    void awaitEnd() {
        process.onExit().completeOnTimeout(process, 10, TimeUnit.SECONDS).join();
    }

    Stream<ProcessHandle> children() {
        return isAlive() ? process.children() : Stream.empty();
    }

    void startIfDead() {
        if (!isAlive()) {
            process = spawn(builder);
        }
    }

    void signal(String signal) {
        if (isAlive()) {
            Programs.signal(process, signal);
        }
    }

    /** What the process has printed since it was last started. */
    String log() {
        try {
            return Files.readString(log, ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for the condition, which may throw until it holds. Fails as soon as the process ends. */
    void await(Callable<Boolean> condition) {
        try {
            Awaitility.await()
                    .pollInSameThread()
                    .dontCatchUncaughtExceptions()
                    .pollInterval(Duration.ofMillis(100))
                    .atMost(PATIENCE)
                    .ignoreExceptions()
                    .until(() -> !isAlive() || condition.call());
        } catch (ConditionTimeoutException e) {
            throw new IllegalStateException(withLogTail("was not ready in " + PATIENCE), e);
        }
        if (!isAlive()) {
            throw new IllegalStateException(withLogTail("exited with " + process.exitValue()));
        }
    }

    private String withLogTail(String problem) {
        List<String> lines = log().lines().toList();
        List<String> tail = lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size());
        return name + " " + problem + ". Its log ends:\n" + String.join("\n", tail);
    }

    private static Process spawn(ProcessBuilder builder) {
        try {
            return builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
