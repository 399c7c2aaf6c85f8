package io.counters.spring;

import io.counters.Counters;
import io.counters.core.DistributedCounters;
import io.counters.spi.Store;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.support.PropertySourcesPlaceholderConfigurer;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.PropertySources;

/**
 * Gives the application a {@link Counters} bean, unless it has one, and a health indicator for it. The store is the
 * application's {@link Store} bean if there is one, and otherwise that of {@code counters.uri}, or with
 * {@code counters.use-data-source} the application's PostgreSQL.
 */
@AutoConfiguration
@EnableConfigurationProperties(CountersProperties.class)
@Import({DataSourceStoreConfiguration.class, Boot3HealthConfiguration.class, Boot4HealthConfiguration.class})
public final class CountersAutoConfiguration {
    CountersAutoConfiguration() {}

    @Bean
    @ConditionalOnMissingBean
    Counters counters(
            CountersProperties properties,
            ConfigurableEnvironment environment,
            ObjectProvider<PropertySourcesPlaceholderConfigurer> configurers,
            ObjectProvider<Store> store,
            ObjectProvider<MeterRegistry> registry) {
        boolean hasStore = store.getIfAvailable() != null;
        if (!hasStore && properties.useDataSource()) {
            throw new IllegalStateException(
                    "counters.use-data-source needs the dependency io.counters:backend-postgresql");
        }
        if (!hasStore && !properties.hasUri()) {
            throw new IllegalStateException("No store is named: set counters.uri or COUNTERS_URI,"
                    + " for example to sqlite:counters.db, set counters.use-data-source=true"
                    + " for the application's PostgreSQL, or declare a Store bean");
        }
        // The sources from which Spring bound the properties.
        PropertySourcesPlaceholderConfigurer configurer = configurers.getIfUnique();
        PropertySources sources =
                configurer == null ? environment.getPropertySources() : configurer.getAppliedPropertySources();

        DistributedCounters.Builder builder = DistributedCounters.builder();
        properties.configure(builder);
        StoreOptions.read(sources).forEach(builder::option);
        store.ifAvailable(builder::store);
        registry.ifAvailable(builder::meterRegistry);
        return builder.build();
    }
}
