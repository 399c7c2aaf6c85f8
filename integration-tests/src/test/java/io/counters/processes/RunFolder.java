package io.counters.processes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where the logs of a run stay after it. */
public final class RunFolder {
    private RunFolder() {}

    /** Returns a new folder, {@code target/KIND/STORE-NUMBER}. */
    public static Path create(String kind, String store) throws IOException {
        Path runs = Files.createDirectories(Path.of("target", kind).toAbsolutePath());
        return Files.createTempDirectory(runs, store + "-");
    }
}
