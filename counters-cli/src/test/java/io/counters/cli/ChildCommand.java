package io.counters.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.counters.servers.Programs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The command in a JVM of its own, to be killed, limited or given an environment. */
final class ChildCommand {
    private static final String STALL_AT = "STALL_AT";

    private ChildCommand() {}

    public static void main(String[] arguments) {
        ObservedProvider.observer = method -> {
            if (method.equals(System.getenv(STALL_AT))) {
                System.out.println(STALL_AT);
                // The end of the input is the death of the test's JVM.
                var unused = System.in.read();
                Runtime.getRuntime().halt(1);
            }
        };
        Main.main(arguments);
    }

    /** Runs the command to its end, behind a launcher such as prlimit. Its output must fit the pipes. */
    static Run run(List<String> launcher, Map<String, String> environment, String... arguments)
            throws IOException, InterruptedException {
        Process process = start(launcher, environment, arguments);
        try {
            return new Run(
                    process.waitFor(),
                    new String(process.getInputStream().readAllBytes(), UTF_8),
                    new String(process.getErrorStream().readAllBytes(), UTF_8));
        } finally {
            process.destroyForcibly();
        }
    }

    /** Kills the command when it is about to call this method of its {@code observed:} store. */
    static void killAt(String method, Runnable beforeKill, String... arguments)
            throws IOException, InterruptedException {
        Process process = start(List.of(), Map.of(STALL_AT, method, "COUNTERS_TIMEOUT", "10m"), arguments);
        try {
            assertThat(process.inputReader(UTF_8).readLine()).isEqualTo(STALL_AT);
            beforeKill.run();
        } finally {
            process.destroyForcibly().waitFor();
        }
    }

    private static Process start(List<String> launcher, Map<String, String> environment, String... arguments)
            throws IOException {
        List<String> command = new ArrayList<>(launcher);
        command.addAll(Programs.java());
        command.addAll(List.of("-cp", System.getProperty("java.class.path")));
        command.add(ChildCommand.class.getName());
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().keySet().removeIf(name -> name.contains("COUNTERS_"));
        builder.environment().putAll(environment);
        return builder.start();
    }
}
