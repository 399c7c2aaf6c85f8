package io.counters.cli;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.google.gson.Gson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the demo's final step writes. */
record DemoReport(long succeeded, long failed, long lines) {
    /** Safe to repeat, and to be killed in: the file appears whole or not at all. */
    void write(Path file) throws IOException {
        Path draft = Files.createTempFile(file.getParent(), "draft-", ".json");
        Files.move(Files.writeString(draft, new Gson().toJson(this)), file, ATOMIC_MOVE);
    }

    static DemoReport read(Path file) throws IOException {
        return new Gson().fromJson(Files.readString(file), DemoReport.class);
    }
}
