package io.counters.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.Counters;
import io.counters.StoreRejectedException;
import io.counters.core.DistributedCounters;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqliteFormatTest {
    private static final Instant RECORDED = Instant.parse("2026-12-25T12:00:00Z");

    private Path file;
    private Counters counters;

    @BeforeEach
    void open(@TempDir Path folder) {
        file = folder.resolve("c.db");
        counters = DistributedCounters.builder()
                .uri("sqlite:" + file)
                .namespace("recorded")
                .clock(Clock.fixed(RECORDED, ZoneOffset.UTC))
                .timeout(Duration.ofSeconds(60))
                .build();
    }

    @AfterEach
    void close() {
        counters.close();
    }

    @Test
    void dataRecordedInFormat1OpensWhole() throws Exception {
        loadRecording();

        var orders = counters.atomicLong("orders");
        assertThat(orders.get()).isEqualTo(106);
        assertThat(orders.add(5, "request-1")).isEqualTo(105);
        assertThat(orders.increment()).isEqualTo(107);

        assertThat(counters.idSequence("ids", 10).next()).isEqualTo(11);

        var views = counters.shardedCounter("views");
        assertThat(views.shards()).isEqualTo(4);
        assertThat(views.add(3, "visit-1")).isFalse();
        assertThat(views.sum()).isEqualTo(10);

        var job = counters.getCountDownLatch("job é");
        assertThat(counters.admin().describeLatch("job é").expiresAt()).contains(RECORDED.plus(Duration.ofDays(1)));
        assertThat(job.finishedTasks()).containsExactlyInAnyOrder("a", "b");
        assertThat(job.countDown("a")).isFalse();
        assertThat(job.getCount()).isEqualTo(1);

        assertThat(counters.getCountUpDownLatch("crawl").pendingTasks()).containsExactly("y");
        assertThat(counters.admin().describeLatch("failed").abortReason()).contains("disk & fan");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            format = 2                  | upgrade the library
            format = 2, value = 'huge'  | upgrade the library
            format = 0                  | damaged
            value = 'many'              | damaged
            value = 1.5                 | damaged
            value = 9223372036854775808 | damaged
            epoch = x'00'               | damaged
            attributes = 'no pairs'     | damaged
            expires_at = 'tomorrow'     | damaged
            """)
    void aRowThatCannotBeReadIsRejectedAndLeftAlone(String edit, String message) throws Exception {
        loadRecording();
        Sql.run(file, "UPDATE counters_cells SET " + edit + " WHERE key = 'recorded/long/-/orders'");

        assertRejected(
                message,
                () -> counters.atomicLong("orders").get(),
                () -> counters.atomicLong("orders").increment(),
                () -> counters.atomicLong("orders").set(0),
                () -> counters.admin().deleteAtomicLong("orders"));
        assertThat(counters.atomicLong("another").increment()).isEqualTo(1);
    }

    @Test
    void damagedReceiptsAndMarksAreNotTakenForAbsentOnes() throws Exception {
        loadRecording();
        Sql.run(file, "UPDATE counters_marks SET delta = 'five'");
        assertRejected("damaged", () -> counters.atomicLong("orders").add(5, "request-1"));

        Sql.run(file, "UPDATE counters_cells SET receipts = '0 1:2'");
        assertRejected("damaged", () -> counters.atomicLong("orders").increment());
    }

    @Test
    void anotherProgramsTableOfTheSameNameIsLeftAlone() throws SQLException {
        Sql.run(file, "CREATE TABLE counters_cells (key, value); INSERT INTO counters_cells VALUES ('a', 1)");

        assertThatThrownBy(() -> counters.atomicLong("a").increment())
                .isInstanceOf(StoreRejectedException.class)
                .hasMessageContaining("not as this library made them");
        assertThat(Sql.rows(file, "SELECT * FROM counters_cells")).containsExactly("a|1");
    }

    @Test
    void aFileThatIsNoDatabaseIsLeftAlone() throws IOException {
        Files.writeString(file, "name,count\norders,3\n");

        assertThatThrownBy(() -> counters.atomicLong("a").increment())
                .isInstanceOf(StoreRejectedException.class)
                .hasMessageContainingAll(file.toString(), "not a SQLite database");
        assertThat(file).hasContent("name,count\norders,3\n");
    }

    private void assertRejected(String message, ThrowingCallable... calls) throws SQLException {
        List<List<String>> before = contents();
        for (ThrowingCallable call : calls) {
            assertThatThrownBy(call)
                    .isInstanceOf(StoreRejectedException.class)
                    .hasMessageContainingAll("orders", message);
        }
        assertThat(contents()).isEqualTo(before);
    }

    private List<List<String>> contents() throws SQLException {
        return List.of(Sql.rows(file, "SELECT * FROM counters_cells"), Sql.rows(file, "SELECT * FROM counters_marks"));
    }

    private void loadRecording() throws IOException, SQLException {
        try (InputStream dump = SqliteFormatTest.class.getResourceAsStream("format-1.sql")) {
            Sql.run(file, new String(dump.readAllBytes(), UTF_8));
        }
    }
}
