package io.counters.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.Counters;
import io.counters.ShardedCounter;
import io.counters.StoreUnavailableException;
import io.counters.core.DistributedCounters;
import io.counters.core.MemoryStore;
import io.counters.postgresql.PostgresqlStore;
import io.counters.servers.DeadEnd;
import io.counters.servers.PostgresqlServer;
import io.counters.servers.SharedServer;
import io.counters.spi.Store;
import java.util.Map;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.flyway.FlywayAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionTemplate;

class DataSourceStoreTest {
    @AutoClose
    private static final SharedServer<PostgresqlServer> SERVER = SharedServer.of(PostgresqlServer::start);

    private final ApplicationContextRunner bare = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(CountersAutoConfiguration.class))
            .withPropertyValues("counters.timeout=1m");
    private final ApplicationContextRunner runner = bare.withPropertyValues("counters.use-data-source=true");

    /** A bean of the application, which Spring creates before those of any auto-configuration. */
    static final class CountsItsStart {
        CountsItsStart(Counters counters) {
            counters.atomicLong("starts").increment();
        }
    }

    @Test
    void aBeanThatCountsAsItStartsWaitsForFlyway() {
        String url = newDatabase();

        pooled(runner, url)
                .withConfiguration(AutoConfigurations.of(FlywayAutoConfiguration.class))
                .withBean(CountsItsStart.class)
                .run(context -> assertThat(new JdbcTemplate(context.getBean(DataSource.class))
                                .queryForList("SELECT script FROM flyway_schema_history", String.class))
                        .containsExactly("V1__orders.sql"));

        assertThat(valueAt(url, "starts")).isEqualTo(1);
    }

    @Test
    void addsUnderWayAtShutdownAreStoredBeforeThePoolCloses() {
        String url = newDatabase();

        pooled(runner, url).run(context -> {
            for (int i = 0; i < 1_000; i++) {
                var unused = context.getBean(Counters.class).atomicLong("n").addAsync(1);
            }
        });

        assertThat(valueAt(url, "n")).isEqualTo(1_000);
    }

    @Test
    void aRollbackOfSpringsTransactionTakesBackOnlyTheAddWithinIt() {
        pooled(runner, newDatabase()).run(context -> {
            DataSource dataSource = context.getBean(DataSource.class);
            ShardedCounter orders = context.getBean(Counters.class).shardedCounter("orders");
            var transactions = new TransactionTemplate(new DataSourceTransactionManager(dataSource));

            transactions.executeWithoutResult(transaction -> {
                orders.add(1);
                orders.addWithin(PostgresqlStore.within(DataSourceUtils.getConnection(dataSource)), 10);
                transaction.setRollbackOnly();
            });
            transactions.executeWithoutResult(transaction ->
                    orders.addWithin(PostgresqlStore.within(DataSourceUtils.getConnection(dataSource)), 100));

            assertThat(orders.sum()).isEqualTo(101);
        });
    }

    @Test
    void theSettingCanBeAVariableInAnySpellingOfTrue() {
        String url = newDatabase();
        var variables = new SystemEnvironmentPropertySource(
                StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME,
                Map.of("COUNTERS_USE_DATA_SOURCE", " Yes "));

        pooled(bare, url)
                .withInitializer(
                        context -> context.getEnvironment().getPropertySources().addFirst(variables))
                .run(context -> context.getBean(Counters.class).atomicLong("n").add(3));

        assertThat(valueAt(url, "n")).isEqualTo(3);
    }

    @Test
    void aDataSourceIsNeverUsedUnasked() {
        bare.withBean(DataSource.class, DataSourceStoreTest::h2)
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContainingAll("No store is named", "counters.use-data-source"));
    }

    @Test
    void aDatabaseThatIsDownDoesNotStopTheStart() {
        try (DeadEnd closed = DeadEnd.closedPort()) {
            pooled(runner, "jdbc:postgresql://" + closed.address() + "/shop")
                    .withPropertyValues("counters.timeout=300ms")
                    .run(context -> assertThatThrownBy(
                                    context.getBean(Counters.class).atomicLong("n")::get)
                            .isInstanceOf(StoreUnavailableException.class));
        }
    }

    @Test
    void theApplicationsOwnStoreComesFirst() {
        runner.withBean("own", Store.class, MemoryStore::new)
                .run(context -> assertThat(context).getBeanNames(Store.class).containsExactly("own"));
    }

    @Test
    void whatStandsInTheWayIsNamed() {
        ApplicationContextRunner onH2 = runner.withBean("first", DataSource.class, DataSourceStoreTest::h2);

        assertFails(runner, "has no DataSource");
        assertFails(onH2, "needs PostgreSQL, but the application's DataSource is of H2");
        assertFails(onH2.withBean("second", DataSource.class, DataSourceStoreTest::h2), "Mark one @Primary");
        assertFails(onH2.withPropertyValues("counters.uri=memory:"), "keep one");
        assertFails(
                onH2.withClassLoader(new FilteredClassLoader(PostgresqlStore.class)), "io.counters:backend-postgresql");
    }

    private static void assertFails(ApplicationContextRunner runner, String reason) {
        runner.run(context -> assertThat(context)
                .getFailure()
                .rootCause()
                .hasMessageContainingAll("counters.use-data-source", reason));
    }

    private static ApplicationContextRunner pooled(ApplicationContextRunner runner, String url) {
        return runner.withConfiguration(AutoConfigurations.of(DataSourceAutoConfiguration.class))
                .withPropertyValues("spring.datasource.url=" + url, "spring.datasource.hikari.minimum-idle=0");
    }

    private static DataSource h2() {
        return new DriverManagerDataSource("jdbc:h2:mem:");
    }

    private static String newDatabase() {
        String name = "d" + UUID.randomUUID().toString().replace("-", "");
        SERVER.get().sql("CREATE DATABASE " + name);
        return SERVER.get().jdbcUrl().replace("/postgres?", "/" + name + "?");
    }

    private static long valueAt(String url, String name) {
        try (Counters counters = DistributedCounters.open(url)) {
            return counters.atomicLong(name).get();
        }
    }
}
