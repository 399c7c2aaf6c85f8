package io.counters.bench;

import com.google.gson.Gson;
import io.counters.bench.parts.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A JVM for one store's trials, so that no other store's code is in its profile and no proxy in its heap. */
public final class ClientJvm {
    private ClientJvm() {}

    /** Runs the trials, each given as JSON. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public static void main(String[] trials) throws IOException {
        ProcessHandle.current().parent().orElseThrow().onExit().thenRun(() -> System.exit(1));
        for (String trial : trials) {
            new Gson().fromJson(trial, Trial.class).run();
        }
        // Some clients leave threads behind.
        System.exit(0);
    }

    static void run(List<Trial> trials, boolean smallHeap, List<String> jvmOptions)
            throws IOException, InterruptedException {
        var command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(smallHeap ? List.of("-Xmx256m") : List.of("-Xms1g", "-Xmx2g"));
        command.add("-XX:+ExitOnOutOfMemoryError");
        command.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=error");
        // Or the Datastore baseline would keep only five connections between calls.
        command.add("-Dhttp.maxConnections=256");
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), ClientJvm.class.getName()));
        trials.forEach(trial -> command.add(new Gson().toJson(trial)));
        var builder = new ProcessBuilder(command).inheritIO();
        // Google's libraries would otherwise probe the metadata address.
        builder.environment().put("NO_GCE_CHECK", "true");
        int status = builder.start().waitFor();
        if (status != 0) {
            throw new IllegalStateException("the client JVM exited with " + status);
        }
    }
}
