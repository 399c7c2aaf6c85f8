package io.counters.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.StoreRejectedException;
import io.counters.spi.Cell;
import io.counters.spi.DamagedRecord;
import io.counters.spi.Deadline;
import io.counters.spi.NewCell;
import io.counters.spi.Page;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.Store;
import io.counters.spi.StoreUri;
import io.counters.tck.LeftoverScope;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scans of the cells a, b and c, each with one expired mark, among which rows are damaged. */
@Timeout(120)
class SqliteDamageTest {
    private static final Optional<String> START = Optional.empty();

    private final Deadline deadline = Deadline.after(Duration.ofSeconds(100));
    private final List<DamagedRecord> damaged = new ArrayList<>();
    private Path file;
    private Store store;

    @BeforeEach
    void fill(@TempDir Path folder) throws SQLException {
        file = folder.resolve("c.db");
        store = new SqliteProvider().open(StoreUri.parse("sqlite:" + file));
        for (String key : List.of("p/a", "p/b", "p/c")) {
            store.create(new NewCell(key, 0, Map.of(), Instant.EPOCH, Optional.empty()), deadline);
        }
        Sql.run(file, """
                UPDATE counters_cells SET epoch = 1;
                INSERT INTO counters_marks SELECT key, 1, 'm', 1, NULL, created_at FROM counters_cells""");
    }

    @AfterEach
    void close() {
        store.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"value = 'many'", "format = 2", "epoch = x'00'", "expires_at = 'tomorrow'"})
    void aDamagedCellIsNamedAndKeepsItsMarks(String edit) throws SQLException {
        Sql.run(file, "UPDATE counters_cells SET " + edit + " WHERE key = 'p/b'");

        assertThat(list()).containsExactly("p/a", "p/c");
        assertThat(reclaim(ReclaimScope.ALL)).isEqualTo(2);

        assertThat(damaged).map(DamagedRecord::key).containsExactly("p/b", "p/b");
        assertThat(Sql.rows(file, "SELECT key FROM counters_marks")).containsExactly("p/b");
        assertThatThrownBy(() -> store.read(Set.of("p/a", "p/b"), deadline))
                .isInstanceOf(StoreRejectedException.class)
                .hasMessageContainingAll("p/b", "counters_cells");
        assertThatThrownBy(() -> store.cells("p/", START, deadline)).hasMessageContaining("p/b");
        assertThatThrownBy(() -> store.reclaim("p/", Instant.now(), START, deadline))
                .hasMessageContaining("p/b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"delta = 'five'", "expires_at = 'soon'", "epoch = 'first'", "name = x'6d'"})
    void aDamagedMarkIsNamedAndStays(String edit) throws SQLException {
        Sql.run(file, "UPDATE counters_marks SET " + edit + " WHERE key = 'p/b'");

        assertThat(reclaim(ReclaimScope.ALL)).isEqualTo(2);

        assertThat(damaged).singleElement().satisfies(record -> {
            assertThat(record.key()).isEqualTo("p/b");
            assertThat(record.cause()).hasMessageContainingAll("p/b", "counters_marks");
        });
        assertThat(Sql.rows(file, "SELECT key FROM counters_marks")).containsExactly("p/b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1, i, 'five'", "'first', i, 1", "1, CAST(i AS BLOB), 1"})
    void scansGetPastWholePagesOfDamagedRows(String epochNameAndDelta) throws SQLException {
        String many = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2100) ";
        Sql.run(file, many + "INSERT INTO counters_cells SELECT 'p/b' || i, 0, 1, 1, '', '', '', NULL, '0' FROM n");
        Sql.run(file, many + "INSERT INTO counters_marks SELECT 'p/b', " + epochNameAndDelta + ", NULL, NULL FROM n");

        assertThat(list()).containsExactly("p/a", "p/b", "p/c");
        assertThat(damaged).hasSize(2_100);
        assertThat(reclaim(ReclaimScope.ALL)).isEqualTo(3);
    }

    @Test
    void aRowWhoseKeyIsNoTextBelongsToNoListing() throws SQLException {
        Sql.run(file, "UPDATE counters_cells SET key = x'00' WHERE key = 'p/b'");

        assertThat(list()).containsExactly("p/a", "p/c");
    }

    @Test
    void aKeyCannotForgeALineOfTheLog() throws SQLException {
        Sql.run(file, "UPDATE counters_cells SET key = 'p/b' || char(10), format = 0 WHERE key = 'p/b'");

        assertThatThrownBy(() -> store.cells("p/", START, deadline)).hasMessageContaining("p/b\\u000a");
    }

    @Test
    void marksWithoutTheirCellGoOnlyIfTheScopeCoversThem() throws SQLException {
        Sql.run(file, "DELETE FROM counters_cells WHERE key = 'p/b'");

        assertThat(reclaim((key, cell) -> cell.isPresent())).isEqualTo(2);
        assertThat(Sql.rows(file, "SELECT key FROM counters_marks")).containsExactly("p/b");
        assertThat(reclaim((key, cell) -> cell.isEmpty())).isEqualTo(1);
    }

    @Test
    void leftoversGoOnlyWhenTheScopeSaysSoOfTheirIncarnation() throws SQLException {
        Sql.run(file, """
                DELETE FROM counters_cells WHERE key <> 'p/a';
                UPDATE counters_cells SET epoch = 2""");

        reclaim(new LeftoverScope("p/c", 1));

        assertThat(Sql.rows(file, "SELECT key FROM counters_marks")).containsExactly("p/a", "p/b");
    }

    private List<String> list() {
        List<String> keys = new ArrayList<>();
        Optional<String> cursor = START;
        do {
            Page<Cell> page = store.readableCells("p/", cursor, damaged::add, deadline);
            page.items().forEach(cell -> keys.add(cell.key()));
            cursor = page.next();
        } while (cursor.isPresent());
        return keys;
    }

    private long reclaim(ReclaimScope scope) {
        long removed = 0;
        Optional<String> cursor = START;
        do {
            Reclaimed step = store.reclaimWithin("p/", scope, Instant.now(), cursor, damaged::add, deadline);
            removed += step.removed();
            cursor = step.next();
        } while (cursor.isPresent());
        return removed;
    }
}
