package io.counters.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.servers.DeadEnd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest extends OnSqlite {
    @Test
    void theStoreOptionBeatsTheEnvironmentAndTheStoreInUseIsNamed() {
        String other = "sqlite:" + folder.resolve("other.db");

        assertThat(counters("add", "a", "1").err()).contains("default", uri).hasLineCount(1);
        assertThat(counters("--store", other, "add", "a", "5").prints("5").err())
                .contains(other);
        assertThat(counters("get", "a", "--store", other, "-q").prints("5").err())
                .isEmpty();
        counters("get", "a", "--namespace", "shop").fails(3, "shop");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            latch                          | Commands:
            lst                            | Did you mean
            add a                          | DELTA
            add a 1,000                    | whole number
            add a 9223372036854775808      | 64 bits
            get a --kind set               | long, sharded
            get a --kind sequence          | does not work on
            latch await a --timeout soon   | such as 500ms
            latch create a -1              | count cannot be negative
            list --store counters.db       | starts with a scheme
            list --store mysql://127.0.0.1 | postgresql, redis
            demo --store memory:           | cannot share
            demo no-such-folder            | not a folder
            """)
    void wrongArgumentsAreExplained(String line, String explanation) {
        counters(line.split(" ")).fails(2, explanation);
    }

    @Test
    void aStoreOutOfReachAndOneThatRejectsHaveTheirOwnCodes() throws IOException {
        try (DeadEnd closed = DeadEnd.closedPort()) {
            Run run = counters("get", "a", "--store", "etcd://me:hunter2@" + closed.address(), "--store-timeout", "1s");
            assertThat(run.fails(7, closed.address()).err()).doesNotContain("hunter2");
        }
        Path text = Files.writeString(folder.resolve("notes.txt"), "These are not counters.");
        counters("add", "a", "1", "--store", "sqlite:" + text).fails(8, "not a SQLite database");
    }

    @Test
    void aMisplacedUriIsNotEchoedWithItsPassword() {
        assertThat(counters("--stor", "etcd://me:hunter2@127.0.0.1:1", "list")
                        .fails(2, "--stor")
                        .err())
                .doesNotContain("hunter2");
        assertThat(counters("sweep", "etcd://127.0.0.1:1?password=hunter2")
                        .fails(2, "etcd")
                        .err())
                .doesNotContain("hunter2");
    }

    @Test
    void aNameIsExactAndCannotDriveTheTerminal() {
        String name = "-@ a\033[2J\n\"b\" é";
        counters("add", "--", name, "1").prints("1");
        assertThat(application.atomicLong(name).get()).isEqualTo(1);

        assertThat(counters("list").lines()).hasSize(2).last().asString().endsWith("a\\u001b[2J\\u000a\"b\" é");
        assertThat(counters("list", "--json").json().get("name").getAsString()).isEqualTo(name);
    }

    @Test
    void theHelpAndTheManualGiveEveryExitCode() throws IOException {
        String help = counters("--help").out();
        String manual = Files.readString(Path.of("../docs/cli.md"));
        for (Exit exit : Exit.values()) {
            assertThat(help).containsPattern(exit.code + " +" + exit.meaning);
            assertThat(manual).contains("| " + exit.code + " | " + exit.meaning);
        }
    }
}
