package io.counters.postgresql;

import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.counters.Counters;
import io.counters.core.DistributedCounters;
import io.counters.servers.FaultyProxy;
import io.counters.servers.PgBouncer;
import io.counters.servers.PostgresqlServer;
import io.counters.servers.SharedServer;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Condition;
import io.counters.spi.Deadline;
import io.counters.spi.Effect;
import io.counters.spi.ItemResult;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Store;
import io.counters.spi.StoreUri;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** Gives each test an empty schema on the shared server, and closes whatever the test opened. */
@Timeout(180)
abstract class OnSchema {
    static final SharedServer<PostgresqlServer> SERVER = SharedServer.of(PostgresqlServer::start);
    static final SharedServer<PgBouncer> BOUNCER = SharedServer.of(() -> PgBouncer.before(SERVER.get()));
    static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

    private static final AtomicLong NUMBERS = new AtomicLong();

    final String name = "test" + NUMBERS.incrementAndGet();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    PostgresqlServer server;
    private Connection operator;

    @BeforeEach
    final void createSchema() throws SQLException {
        server = SERVER.get();
        operator = connect();
        sql("CREATE SCHEMA " + name);
    }

    static Store open(String uri) {
        return new PostgresqlProvider().open(StoreUri.parse(uri));
    }

    static Deadline patiently() {
        return Deadline.after(Duration.ofSeconds(60));
    }

    static NewCell blank(String key) {
        return new NewCell(key, 0, Map.of(), NOW, Optional.empty());
    }

    static List<Cell> create(Store store, int count) {
        List<NewCell> blanks =
                IntStream.range(0, count).mapToObj(i -> blank("n/long/-/" + i)).toList();
        return store.createAll(blanks, patiently()).stream()
                .map(ItemResult::get)
                .toList();
    }

    static Mark mark(String name) {
        return new Mark(name, 1, OptionalLong.empty(), Optional.empty());
    }

    /** Adds one, as a writer's next change. */
    static Change add(Cell cell, long writer, Mark... marks) {
        return new Change(
                cell.key(),
                cell.epoch(),
                writer,
                NOW.toEpochMilli() * 1_000 + NUMBERS.incrementAndGet(),
                NOW,
                new Condition(
                        0, 1L << 62, Map.of(), Stream.of(marks).map(Mark::name).collect(Collectors.toSet())),
                new Effect(false, 1, Map.of(), List.of(marks), Optional.empty()),
                false);
    }

    /** Returns a text for each row, with {@code |} between columns. */
    static List<String> sql(Connection connection, String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
            while (result != null && result.next()) {
                List<String> columns = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    columns.add(result.getString(i));
                }
                rows.add(String.join("|", columns));
            }
        }
        return rows;
    }

    List<String> sql(String sql) throws SQLException {
        return sql(operator, sql);
    }

    /** The connections of this test's stores have its name as theirs. */
    String uri() {
        return server.uri() + "?schema=" + name + "&application_name=" + name;
    }

    Store store() {
        return closing(open(uri()));
    }

    Store storeBehind(FaultyProxy proxy) {
        return closing(open(server.uri(proxy) + "?schema=" + name));
    }

    Counters counters() {
        return counters(store());
    }

    Counters counters(Store store) {
        return closing(DistributedCounters.builder()
                .store(store)
                .timeout(Duration.ofSeconds(60))
                .noCleanUp()
                .build());
    }

    Connection connect() throws SQLException {
        return closing(DriverManager.getConnection(server.jdbcUrl() + "&currentSchema=" + name));
    }

    Connection begin(int isolation) throws SQLException {
        Connection connection = connect();
        connection.setTransactionIsolation(isolation);
        connection.setAutoCommit(false);
        return connection;
    }

    HikariDataSource pool(int size) {
        HikariDataSource pool = closing(new HikariDataSource());
        pool.setJdbcUrl(server.jdbcUrl() + "&currentSchema=" + name);
        pool.setMaximumPoolSize(size);
        return pool;
    }

    /** Runs a call on a thread of its own. */
    static <T> Future<T> inBackground(Callable<T> call) {
        FutureTask<T> task = new FutureTask<>(call);
        new Thread(task).start();
        return task;
    }

    /** Waits until the call has ended, or some connection waits for a lock. */
    void awaitLockWait(Future<?> call) {
        await().pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofSeconds(60))
                .until(() -> call.isDone()
                        || !sql("SELECT 1 FROM pg_locks WHERE NOT granted").isEmpty());
    }

    <T extends AutoCloseable> T closing(T resource) {
        opened.push(resource);
        return resource;
    }

    @AfterEach
    final void closeAll() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }
}
