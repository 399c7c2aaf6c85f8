package io.counters.spring;

import io.counters.postgresql.PostgresqlStore;
import io.counters.spi.Store;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** The PostgreSQL store on the application's own DataSource. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(PostgresqlStore.class)
@Conditional(DataSourceStoreConfiguration.IsAskedFor.class)
final class DataSourceStoreConfiguration {
    static final String SETTING = "counters.use-data-source";

    /** Reads the setting as it is bound, since Spring's own conditions do not take yes or on for true. */
    static final class IsAskedFor implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return Binder.get(context.getEnvironment())
                    .bind(SETTING, Boolean.class)
                    .orElseGet(() -> false);
        }
    }

    /** A first write before the migrations would make the tables itself, and Flyway refuses a schema that has any. */
    @Bean
    @ConditionalOnMissingBean
    @DependsOnDatabaseInitialization
    Store countersStore(CountersProperties properties, ObjectProvider<DataSource> dataSources) {
        if (properties.hasUri()) {
            throw new IllegalStateException("Both counters.uri and " + SETTING + " are set; keep one");
        }
        DataSource dataSource = dataSources.getIfUnique();
        if (dataSource == null) {
            throw new IllegalStateException(SETTING + " is set, but the application has "
                    + (dataSources.stream().findAny().isEmpty()
                            ? "no DataSource. Add spring-boot-starter-jdbc and set spring.datasource.url,"
                                    + " or set counters.uri instead"
                            : "several DataSources. Mark one @Primary, or declare a Store bean from"
                                    + " PostgresqlStore.using"));
        }
        String product = productOf(dataSource).orElse("PostgreSQL");
        if (!product.equals("PostgreSQL")) {
            throw new IllegalStateException(SETTING + " needs PostgreSQL, but the application's DataSource is of "
                    + product + ". Set counters.uri instead");
        }
        return PostgresqlStore.using(dataSource);
    }

    /** Empty if the database is out of reach, which like any store's outage shows in the first call. */
    private static Optional<String> productOf(DataSource dataSource) {
        try (Connection connection = dataSource.getConnection()) {
            return Optional.of(connection.getMetaData().getDatabaseProductName());
        } catch (SQLException e) {
            return Optional.empty();
        }
    }
}
