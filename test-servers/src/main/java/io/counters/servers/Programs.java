package io.counters.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** Finds the programs of this machine, and runs those that end by themselves. */
public final class Programs {
    private Programs() {}

    static Optional<Path> find(String name) {
        return findAll(name).findFirst();
    }

    static Stream<Path> findAll(String name) {
        return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(folder -> Path.of(folder, name).toAbsolutePath())
                .filter(Files::isExecutable);
    }

    /** Returns the program's path, or aborts the test. */
    public static String require(String name, String debianPackage) {
        return find(name)
                .orElseThrow(() -> new TestAbortedException(missing(name, "Debian's " + debianPackage)))
                .toString();
    }

    static String missing(String name, String whatToInstall) {
        return name + " is not on the PATH: install " + whatToInstall;
    }

    /** The start of a command for a JVM like this one, tuned to start quickly. */
    public static List<String> java() {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return new ArrayList<>(List.of(java, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    }

    /** Sends a process a signal such as {@code STOP}. */
    public static void signal(Process process, String signal) {
        run(Path.of("."), List.of("/bin/sh", "-c", "kill -" + signal + " " + process.pid()));
    }

    /** Returns what the command printed, and throws if it failed. */
    public static String run(Path folder, List<String> command) {
        try {
            Process process = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(command.get(0) + " failed: " + output);
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
