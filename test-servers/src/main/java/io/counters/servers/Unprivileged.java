package io.counters.servers;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs the programs that refuse root: as {@code nobody} if this JVM is root's, and otherwise as they are. */
final class Unprivileged {
    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    private Unprivileged() {}

    /** Gives a folder and its files to the user that {@link #command} runs as. */
    static void handOver(Path folder) {
        if (ROOT) {
            Programs.run(folder, List.of("chown", "-R", "nobody", "."));
        }
    }

    static List<String> command(String... words) {
        List<String> command = new ArrayList<>();
        if (ROOT) {
            command.add(Programs.require("setpriv", "util-linux"));
            command.addAll(List.of("--reuid=nobody", "--regid=65534", "--clear-groups"));
        }
        command.addAll(List.of(words));
        return command;
    }
}
