package io.counters.sqlite;

import static io.counters.sqlite.ChildJvm.CLASS_PATH;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.counters.Counters;
import io.counters.CountersException;
import io.counters.core.DistributedCounters;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A driver is loaded once, so each gets a JVM of its own. */
@Timeout(120)
class SqliteDriverTest {
    @TempDir
    Path folder;

    /** Two clients in turn add to one counter, and each prints how that ended. */
    static final class TwoClients {
        public static void main(String[] arguments) {
            for (String key : List.of("a", "b")) {
                try (Counters counters = DistributedCounters.open(arguments[0])) {
                    counters.admin().sweep();
                    System.out.println("value " + counters.atomicLong("n").add(1, key));
                } catch (CountersException e) {
                    System.out.println(e);
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"3.49.1.0,3.49.1", "3.50.3.0,3.50.3"})
    void aDriverWithTheWalResetFaultWorksAndIsReportedOnce(String driver, String sqlite) throws Exception {
        Path jar = Path.of("target/drivers/sqlite-jdbc-" + driver + ".jar");
        assertThat(jar).exists();

        assertThat(run(jar + File.pathSeparator + CLASS_PATH))
                .contains("value 1", "value 2")
                .filteredOn(line -> line.contains("WAL-reset"))
                .singleElement()
                .asString()
                .contains("WARN", "SQLite " + sqlite, "3.51.3.0", "sqlite-jdbc.version");
    }

    @Test
    void theDriverThatTheBackendBringsIsNotReported() throws Exception {
        assertThat(run(CLASS_PATH)).contains("value 1", "value 2").noneMatch(line -> line.contains("WAL-reset"));
    }

    @ParameterizedTest
    @CsvSource({
        "3.44.5,true",
        "3.44.6,false",
        "3.45.9,true",
        "3.50.6,true",
        "3.50.7,false",
        "3.51.2,true",
        "3.51.3,false",
        "3.100.0,false"
    })
    void theFaultIsFixedInThreeLinesOfReleases(String sqlite, boolean faulty) {
        assertThat(WalResetFault.isIn(sqlite)).isEqualTo(faulty);
    }

    @Test
    void aNativeLibraryThatCannotBeLoadedIsRejectedEachTime() throws Exception {
        assertThat(run(CLASS_PATH, "-Dorg.sqlite.tmpdir=" + folder.resolve("absent"), "-Djava.library.path=" + folder))
                .filteredOn(line -> line.startsWith("io.counters."))
                .hasSize(2)
                .allSatisfy(line -> assertThat(line).contains("StoreRejectedException", "org.sqlite.tmpdir"));
    }

    private List<String> run(String classPath, String... options) throws IOException {
        Process process = ChildJvm.of(classPath, List.of(options), TwoClients.class, "sqlite:" + folder.resolve("c.db"))
                .redirectErrorStream(true)
                .start();
        try {
            return process.inputReader(UTF_8).lines().toList();
        } finally {
            process.destroyForcibly();
        }
    }
}
