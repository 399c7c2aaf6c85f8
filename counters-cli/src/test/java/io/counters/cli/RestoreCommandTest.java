package io.counters.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.Counters;
import io.counters.core.DistributedCounters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RestoreCommandTest extends OnSqlite {
    private Path backups;
    private Path file;
    private byte[] bytes;
    private Path other;

    @BeforeEach
    void backUp() throws IOException {
        createEveryKind();
        backups = Files.createDirectory(folder.resolve("backups"));
        file = backups.resolve("shop.db");
        counters("backup", file.toString()).lines();
        bytes = Files.readAllBytes(file);
        other = folder.resolve("other.db");
    }

    @Test
    void nothingIsWrittenInOrBesideTheFile() throws IOException {
        // Permissions do not bind root, but any file made or removed would date the folder.
        Files.setLastModifiedTime(backups, FileTime.fromMillis(0));
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--------"));
        Files.setPosixFilePermissions(backups, PosixFilePermissions.fromString("r-x------"));

        Run.script("sqlite:" + other, "restore", file.toString(), "--to-namespace", "trial")
                .prints(ALL_SIX);

        assertThat(file).hasBinaryContent(bytes);
        assertThat(Files.getLastModifiedTime(backups).toMillis()).isZero();
        assertHasEveryKind("sqlite:" + other, "trial");
    }

    @Test
    void theStoreIsOverwrittenOnlyWhenThatIsAskedForAndConfirmed() {
        application.atomicLong("orders").set(1);
        application.admin().advanceIdSequence("ids", 500);

        Run kept = counters("restore", file.toString(), "--yes");
        assertThat(kept.exit()).isEqualTo(10);
        assertThat(kept.out()).containsPattern("not-replaced +long +orders: ").contains("mismatches: 1");
        assertThat(kept.err()).contains("--replace overwrites it");
        counters("restore", file.toString(), "--replace").fails(4, "no terminal", uri);
        Run.person(uri, "\n", "restore", file.toString(), "--replace").fails(4, "Not confirmed");
        counters("get", "orders").prints("1");

        Run.person(uri, "yes\n", "restore", file.toString(), "--replace")
                .prints("in the source: 6, copied: 1, mismatches: 0");
        counters("get", "orders").prints("42");
        assertThat(application.idSequence("ids", 1).next()).isEqualTo(500);
    }

    @Test
    void aStockAndAQuotaThatHaveMovedOnAreNamedAndCanBeReplaced() {
        application.stock("seats").release("ann");
        counters("quota", "acquire", "api", "--limit=10", "--refill=10d").lines();

        assertThat(counters("restore", file.toString()).out())
                .containsPattern("not-replaced +stock +seats: ")
                .containsPattern("not-replaced +quota +api: ");
        counters("restore", file.toString(), "--replace", "-y").prints("in the source: 6, copied: 2, mismatches: 0");

        assertThat(counters("stock", "look-up", "seats", "ann").out()).startsWith("held: 2");
        counters("get", "api", "--kind", "quota").prints("3");
    }

    @Test
    void aFileFromBeforeStockAndQuotasRestores() throws IOException, SQLException {
        Path recorded = folder.resolve("recorded.db");
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + recorded);
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(
                    Files.readString(Path.of("../backend-sqlite/src/test/resources/io/counters/sqlite/format-1.sql")));
        }

        counters("restore", recorded.toString(), "--namespace", "recorded").lines();

        counters("get", "orders", "--namespace", "recorded").prints("106");
        counters("get", "views", "--namespace", "recorded").prints("10");
        counters("latch", "pending", "crawl", "--namespace", "recorded").prints("y");
    }

    @Test
    void whatIsNoBackupIsExplained() throws IOException, SQLException {
        Path foreign = folder.resolve("foreign.db");
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + foreign);
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE bookmarks (url TEXT)");
        }

        assertRefused(folder.resolve("missing.db"), "no such file");
        assertRefused(backups, "is a folder");
        assertRefused(Files.createFile(folder.resolve("empty.db")), "is empty");
        assertRefused(Files.writeString(folder.resolve("notes.txt"), "orders,42\n"), "is not a backup");
        assertRefused(foreign, "without the tables of counters");
        assertRefused(folder.resolve("c.db"), "in use");
    }

    @Test
    void aBackupThatIsCutShortOrDamagedIsRefused() throws IOException {
        Path spoiled = folder.resolve("spoiled.db");
        for (int length : new int[] {7, 99, 100, 4096, bytes.length / 2, bytes.length - 4096, bytes.length - 1}) {
            assertRefused(Files.write(spoiled, Arrays.copyOf(bytes, length)), "is cut short");
        }
        assertRefused(Files.write(spoiled, Arrays.copyOf(bytes, bytes.length + 1)), "is damaged");
        for (int page = 0; page < bytes.length; page += 4096) {
            byte[] holed = bytes.clone();
            Arrays.fill(holed, Math.max(page, 100), page + 4096, (byte) 0);
            assertRefused(Files.write(spoiled, holed), "is damaged");
        }
    }

    @Test
    void aCopyThatAProgramMadeRestoresAndItsNamespacesAreNamed() {
        Path made = folder.resolve("made.db");
        for (String namespace : new String[] {"shop", "blog"}) {
            try (Counters target = DistributedCounters.builder()
                    .uri("sqlite:" + made)
                    .namespace(namespace)
                    .build()) {
                assertThat(application.admin().copyTo(target).copied()).isEqualTo(6);
            }
        }

        Run.script("sqlite:" + other, "restore", made.toString())
                .fails(3, "does not hold the namespace 'default'", "'blog', 'shop'");
        assertThat(other).doesNotExist();

        Run.script("sqlite:" + other, "restore", made.toString(), "--namespace", "shop")
                .lines();
        Run.script("sqlite:" + other, "namespaces").prints("shop");
    }

    @Test
    void aBackupIsNotRestoredIntoItself() {
        Run.script("sqlite:" + file, "restore", file.toString(), "--to-namespace", "new")
                .fails(2, "the store's own file");

        assertThat(file).hasBinaryContent(bytes);
    }

    private void assertRefused(Path path, String why) {
        Run.script("sqlite:" + other, "restore", path.toString(), "--replace", "-y")
                .fails(2, path.toString(), why, "Nothing was written");
        assertThat(other).doesNotExist();
    }
}
