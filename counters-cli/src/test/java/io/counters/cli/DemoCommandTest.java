package io.counters.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class DemoCommandTest extends OnSqlite {
    private static final int LONGEST_PATH = 4_095;

    /** Permissions do not bind root, but the limit on a path's length does. */
    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "it needs Linux's limit on the length of a path")
    void aFileThatCannotBeReadFailsAndTheReportIsWrittenOnceThoughItsFirstWriterIsKilled() throws IOException {
        Path input = Files.createDirectory(folder.toRealPath().resolve("input"));
        for (int i = 1; i <= 9; i++) {
            Files.writeString(input.resolve(i + ".txt"), "line\n".repeat(i));
        }
        Path deep = input.resolve("short");
        while (deep.toString().length() < LONGEST_PATH - 350) {
            deep = deep.resolve("d".repeat(99));
        }
        Files.writeString(Files.createDirectories(deep).resolve("\033[2J" + "f".repeat(240)), "unread\n");
        Path longer = Files.move(input.resolve("short"), input.resolve("l".repeat(200)));
        Run demo;
        try {
            demo = counters("demo", input.toString(), "--store", uri);
        } finally {
            Files.move(longer, input.resolve("short"));
        }

        assertThat(demo.lines())
                .contains(
                        "files:              9",
                        "failed:             1",
                        "reports:            2 begun, 1 written",
                        "distributed total:  45 lines",
                        "The totals agree.");
        assertThat(demo.err())
                .containsSubsequence("Cannot read", "Killed worker 1", "as it began the report", "wrote the report")
                .contains("0 left, 9 ok, 1 failed", "step completed")
                .doesNotContain("\033");
        counters("list", "--json").prints();
    }
}
