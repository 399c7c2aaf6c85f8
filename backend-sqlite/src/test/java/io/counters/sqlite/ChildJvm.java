package io.counters.sqlite;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A program of the tests in a JVM of its own. */
final class ChildJvm {
    static final String CLASS_PATH = System.getProperty("java.class.path");

    private ChildJvm() {}

    static ProcessBuilder of(Class<?> main, String... arguments) {
        return of(CLASS_PATH, List.of(), main, arguments);
    }

    static ProcessBuilder of(String classPath, List<String> flags, Class<?> main, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(flags);
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-cp", classPath, main.getName()));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command);
    }
}
