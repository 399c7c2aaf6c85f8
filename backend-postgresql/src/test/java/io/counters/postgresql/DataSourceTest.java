package io.counters.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.counters.Counters;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.spi.Cell;
import io.counters.spi.Deadline;
import io.counters.spi.Mark;
import io.counters.spi.Outcome;
import io.counters.spi.Store;
import io.counters.support.Causes;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;
import org.postgresql.ds.PGSimpleDataSource;

class DataSourceTest extends OnSchema {
    @ParameterizedTest
    @CsvSource({"READ_COMMITTED,false", "REPEATABLE_READ,true", "SERIALIZABLE,true", "SERIALIZABLE,false"})
    void rivalsNeverFailWhateverThePoolsIsolationAndAutoCommit(String isolation, boolean autoCommit) throws Exception {
        HikariDataSource pool = pool(4);
        pool.setTransactionIsolation("TRANSACTION_" + isolation);
        pool.setAutoCommit(autoCommit);
        Store store = closing(PostgresqlStore.using(pool));
        Cell cell = store.create(blank("n/long/-/a"), patiently());

        List<Future<Integer>> writers = IntStream.range(0, 4)
                .mapToObj(writer -> inBackground(() -> addsApplied(store, cell, writer)))
                .toList();

        int applied = 0;
        for (Future<Integer> writer : writers) {
            applied += writer.get();
        }
        assertThat(applied).isEqualTo(4 * 15 + 15);
        assertThat(sql("SELECT value FROM counters_cells")).containsExactly("75");
    }

    /** Every other add has a mark that the rivals want too. Only a slow commit may hold one up. */
    private static int addsApplied(Store store, Cell cell, int writer) {
        int applied = 0;
        for (int i = 0; i < 30; ) {
            Mark mark = mark("m" + i);
            try {
                Outcome outcome = store.apply(i % 2 == 0 ? add(cell, writer) : add(cell, writer, mark), patiently());
                applied += outcome instanceof Outcome.Applied ? 1 : 0;
                i++;
            } catch (StoreUnavailableException e) {
                assertThat(e).hasMessageContaining("locked");
            }
        }
        return applied;
    }

    @Test
    void aConnectionGoesBackAsItCameAlsoAfterAFailure() throws SQLException {
        Connection connection = begin(Connection.TRANSACTION_SERIALIZABLE);
        connection.setNetworkTimeout(Runnable::run, 123_456);
        String settings = "SELECT name, setting FROM pg_settings WHERE name NOT LIKE 'plpgsql.%' UNION ALL"
                + " SELECT name, statement FROM pg_prepared_statements WHERE statement LIKE '%counters\\_%'";
        List<String> before = sql(connection, settings);
        connection.commit();
        Store store = closing(PostgresqlStore.using(lending(connection)));

        Cell cell = store.create(blank("a"), patiently());
        for (int i = 0; i < 10; i++) {
            store.apply(add(cell, 1), patiently());
        }
        sql(begin(Connection.TRANSACTION_READ_COMMITTED), "UPDATE counters_cells SET value = 0");
        assertThatThrownBy(() -> store.apply(add(cell, 1), patiently())).isInstanceOf(StoreUnavailableException.class);
        assertThatThrownBy(() -> store.create(blank("a"), patiently())).isInstanceOf(StoreUnavailableException.class);

        assertThat(connection.getAutoCommit()).isFalse();
        assertThat(connection.getNetworkTimeout()).isEqualTo(123_456);
        assertThat(connection.unwrap(PGConnection.class).getPrepareThreshold()).isEqualTo(5);
        assertThat(sql(connection, settings)).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "&preferQueryMode=simple", "&autosave=always&stringtype=unspecified&defaultRowFetchSize=1"})
    void aPoolBehindPgBouncerWorksHoweverItsDriverIsSet(String parameters) {
        HikariDataSource pool = pool(2);
        pool.setJdbcUrl(BOUNCER.get().jdbcUrl() + parameters);
        Counters counters = counters(closing(PostgresqlStore.using(pool)));

        for (int i = 1; i <= 12; i++) {
            assertThat(counters.atomicLong(name + "\0'\\").add(1, "key\"" + i)).isEqualTo(i);
            assertThat(counters.atomicLong(name + "\0'\\").add(1, "key\"1")).isEqualTo(1);
        }
    }

    @Test
    void aPoolThatForcesBinaryResultsWorks() {
        HikariDataSource pool = pool(1);
        pool.setJdbcUrl(pool.getJdbcUrl() + "&prepareThreshold=-1");

        assertThat(counters(closing(PostgresqlStore.using(pool)))
                        .atomicLong("a")
                        .increment())
                .isEqualTo(1);
    }

    @Test
    void anExhaustedPoolDoesNotOutlastTheDeadline() throws SQLException {
        HikariDataSource pool = pool(1);
        Store store = closing(PostgresqlStore.using(pool));
        Connection taken = pool.getConnection();

        assertThatThrownBy(() -> store.create(blank("a"), Deadline.after(Duration.ofMillis(100))))
                .isInstanceOf(StoreUnavailableException.class);
        taken.close();

        assertThat(counters(store).atomicLong("a").increment()).isEqualTo(1);
    }

    /** Spring's LazyConnectionDataSourceProxy is one. */
    @Test
    void aSourceThatBorrowsAtTheFirstUseDoesNotOutlastTheDeadline() throws SQLException {
        HikariDataSource pool = pool(1);
        closing(pool.getConnection());
        Connection lazy = (Connection) Proxy.newProxyInstance(
                Connection.class.getClassLoader(),
                new Class<?>[] {Connection.class},
                (proxy, method, arguments) ->
                        method.getName().equals("close") ? null : method.invoke(pool.getConnection(), arguments));
        Store store = closing(PostgresqlStore.using(lending(lazy)));

        assertThatThrownBy(() -> store.create(blank("a"), Deadline.after(Duration.ofMillis(100))))
                .isInstanceOf(StoreUnavailableException.class)
                .hasMessageContaining("came in time");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aUrlThatTheDriverCannotReadIsRejectedWithoutItsPassword(boolean pooled) {
        String url = "jdbc:postgresql://app:s3cret@127.0.0.1/shop";
        HikariDataSource pool = pool(1);
        pool.setDriverClassName("org.postgresql.Driver");
        pool.setJdbcUrl(url);
        DataSource bare = new PGSimpleDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                return DriverManager.getConnection(url);
            }
        };
        Store store = closing(PostgresqlStore.using(pooled ? pool : bare));

        assertThatThrownBy(() -> store.read(Set.of("a"), patiently()))
                .satisfies(thrown -> assertThat(Causes.of(thrown).map(Throwable::toString))
                        .noneMatch(text -> text.contains("s3cret")))
                .isInstanceOf(StoreRejectedException.class);
    }

    @Test
    void aPoolWithAWrongPasswordIsRejected() {
        HikariDataSource pool = pool(1);
        pool.setJdbcUrl(server.jdbcUrl().replace("user=postgres", "user=nobody&password=wrong"));

        assertThatThrownBy(() -> closing(PostgresqlStore.using(pool)).read(Set.of("a"), patiently()))
                .isInstanceOf(StoreRejectedException.class)
                .hasMessageContaining("password");
    }

    /** Unlike a real pool, it resets nothing when the connection comes back. */
    private static DataSource lending(Connection connection) {
        Object lent = Proxy.newProxyInstance(
                Connection.class.getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    return method.getName().equals("close") ? null : method.invoke(connection, arguments);
                });
        return new PGSimpleDataSource() {
            @Override
            public Connection getConnection() {
                return (Connection) lent;
            }
        };
    }
}
