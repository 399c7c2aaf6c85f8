package io.counters.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.counters.Counters;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.core.DistributedCounters;
import io.counters.jdbc.Session;
import io.counters.spi.Deadline;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.SQLiteDataSource;

@Timeout(20)
class SqliteDataSourceTest {
    private final HikariDataSource pool = new HikariDataSource();
    private final SqliteStore store = SqliteStore.using(pool);
    private final Counters counters = DistributedCounters.builder().store(store).build();

    @BeforeEach
    void poolOfOne(@TempDir Path folder) {
        pool.setJdbcUrl("jdbc:sqlite:" + folder.resolve("app.db"));
        pool.setMaximumPoolSize(1);
    }

    @AfterEach
    void close() {
        counters.close();
        store.close();
        pool.close();
    }

    @Test
    void theApplicationGetsItsConnectionBackAsItWas() throws SQLException {
        pool.addDataSourceProperty("synchronous", "OFF");
        pool.addDataSourceProperty("busy_timeout", "1234");
        pool.setAutoCommit(false);

        assertThat(counters.atomicLong("a").add(5, "key")).isEqualTo(5);
        counters.close();
        store.close();

        try (Connection connection = pool.getConnection()) {
            assertThat(connection.getAutoCommit()).isFalse();
            assertThat(Sql.rows(connection, "PRAGMA synchronous")).containsExactly("0");
            assertThat(Sql.rows(connection, "PRAGMA busy_timeout")).containsExactly("1234");
            assertThat(Sql.rows(connection, "SELECT value FROM counters_cells")).containsExactly("5");
        }
        await().until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith("counters-sqlite")));
    }

    @Test
    void aCommitIsSyncedWhateverThePoolsSetting() throws SQLException {
        pool.addDataSourceProperty("synchronous", "OFF");
        try (Session session = new Session(pool.getConnection())) {
            session.setUp("SQLite", Pragmas::setUp);
            assertThat(session.query("PRAGMA synchronous").get(0).number(0)).isEqualTo(2);
        }
    }

    @Test
    void anExhaustedPoolDoesNotOutlastTheDeadline() throws SQLException {
        Connection taken = pool.getConnection();
        assertThatThrownBy(() -> store.read(Set.of("a"), Deadline.after(Duration.ofMillis(100))))
                .isInstanceOf(StoreUnavailableException.class);
        taken.close();

        assertThat(counters.atomicLong("a").increment()).isEqualTo(1);
    }

    @Test
    void aDatabaseInMemoryIsRejected() {
        pool.setJdbcUrl("jdbc:sqlite::memory:");
        assertThatThrownBy(() -> counters.atomicLong("a").increment())
                .isInstanceOf(StoreRejectedException.class)
                .hasMessageContaining("in memory");
    }

    @Test
    void aDatabaseOfAnotherKindIsRejectedByName() {
        pool.setJdbcUrl("jdbc:h2:mem:");
        assertRejected("H2, not SQLite");
    }

    @Test
    void aPoolThatCannotStartIsRejectedWithTheWayOut() {
        pool.setJdbcUrl("jdbc:misspelt:app.db");
        pool.setDriverClassName("org.sqlite.JDBC");
        assertRejected("check its URL");
    }

    @Test
    void aUrlThatNoDriverTakesIsRejectedWithTheWayOut() {
        pool.setDataSource(new SQLiteDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                return DriverManager.getConnection("jdbc:misspelt:app.db");
            }
        });
        assertRejected("no JDBC driver");
    }

    @Test
    void aPoolThatCannotStartWhileTheFileIsLockedMayBeTriedAgain(@TempDir Path folder) throws SQLException {
        Path file = folder.resolve("locked.db");
        pool.setJdbcUrl("jdbc:sqlite:" + file + "?journal_mode=WAL&busy_timeout=0");
        try (Connection other = Sql.connect(file)) {
            Sql.run(other, "BEGIN EXCLUSIVE");
            assertThatThrownBy(() -> store.read(Set.of("a"), Deadline.after(Duration.ofSeconds(15))))
                    .isInstanceOf(StoreUnavailableException.class)
                    .hasMessageContaining("locked");
        }

        assertThat(counters.atomicLong("a").increment()).isEqualTo(1);
    }

    @Test
    void aPoolOnAMissingFolderIsRejected(@TempDir Path folder) {
        pool.setJdbcUrl("jdbc:sqlite:" + folder.resolve("absent/app.db"));
        assertRejected("folder must exist");
    }

    @Test
    void aClosedStoreRejectsAndLeavesThePoolOpen() {
        counters.atomicLong("a").increment();
        store.close();

        assertRejected("closed");
        assertThat(pool.isClosed()).isFalse();
    }

    private void assertRejected(String reason) {
        Deadline deadline = Deadline.after(Duration.ofSeconds(15));
        assertThatThrownBy(() -> store.read(Set.of("a"), deadline))
                .isInstanceOf(StoreRejectedException.class)
                .hasMessageContaining(reason);
        assertThatThrownBy(() -> store.remove("a", 1, deadline))
                .isInstanceOf(StoreRejectedException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void aFullDatabaseRejectsWritesUntilThereIsRoom() throws SQLException {
        var counter = counters.atomicLong("a").start();
        limitPages(1);
        assertThatThrownBy(() -> {
                    for (int i = 0; i < 1_000; i++) {
                        counter.add(1, "k".repeat(200) + i);
                    }
                })
                .isInstanceOf(StoreRejectedException.class)
                .hasMessageContaining("full");
        long stored = counter.get();

        limitPages(1_000);
        assertThat(counter.add(1, "k".repeat(200) + stored)).isEqualTo(stored + 1);
        assertThat(counter.add(1, "k".repeat(200) + (stored - 1))).isEqualTo(stored);
    }

    private void limitPages(int pages) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            Sql.rows(connection, "PRAGMA max_page_count = " + pages);
        }
    }
}
