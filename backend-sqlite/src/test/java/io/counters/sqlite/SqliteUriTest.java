package io.counters.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.Counters;
import io.counters.StoreRejectedException;
import io.counters.core.DistributedCounters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqliteUriTest {
    @TempDir
    Path folder;

    @Test
    void everySpellingOfAPathOpensTheSameFile() {
        Path file = folder.resolve("c.db");
        Path relative = Path.of("").toAbsolutePath().relativize(file);
        long expected = 0;
        for (String uri :
                List.of("sqlite:" + file, "sqlite://" + file, " SQLite: " + file + "\n", "sqlite:" + relative)) {
            try (Counters counters = DistributedCounters.open(uri)) {
                assertThat(counters.atomicLong("a").increment()).as(uri).isEqualTo(++expected);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"my counters.db", "100%.db", "a%20b.db", "#1;'x'&y=z.db", "mode=memory", ":memory:"})
    void aFileNameIsLiteral(String name) throws SQLException {
        Path file = folder.resolve(name);
        try (Counters counters = DistributedCounters.open("sqlite:" + file)) {
            counters.atomicLong("a").set(7);
        }
        assertThat(folder.toFile().list()).as("closing also removes the log").containsExactly(name);
        assertThat(Sql.rows(file, "SELECT value FROM counters_cells")).containsExactly("7");
        assertThat(Sql.rows(file, "PRAGMA journal_mode")).containsExactly("wal");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sqlite:",
                "sqlite://",
                "sqlite:///",
                "sqlite::memory:",
                "sqlite:///:memory:",
                "sqlite:file::memory:",
                "sqlite:c.db?mode=memory",
                "sqlite://c.db",
                "sqlite://host/c.db"
            })
    void aUriThatNamesNoFileIsRefused(String uri) {
        assertThatIllegalArgumentException().isThrownBy(() -> DistributedCounters.open(uri));
    }

    @Test
    void aMissingFolderIsRejectedUntilItExists() throws IOException {
        Path file = folder.resolve("later/c.db");
        try (Counters counters = DistributedCounters.open("sqlite:" + file)) {
            assertThatThrownBy(() -> counters.atomicLong("a").increment())
                    .isInstanceOf(StoreRejectedException.class)
                    .hasMessageContainingAll(file.toString(), "folder must exist");

            Files.createDirectory(file.getParent());
            assertThat(counters.atomicLong("a").increment()).isEqualTo(1);
        }
    }

    @Test
    void openingTouchesNoFile() {
        try (Counters counters = DistributedCounters.open("sqlite:" + folder.resolve("c.db"))) {
            counters.atomicLong("a");
            assertThat(folder).isEmptyDirectory();
        }
    }
}
