package io.counters.spring;

import io.counters.Counters;
import io.counters.core.DistributedCounters;
import io.counters.spi.Store;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.PropertyMapper;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * Gives the application a {@link Counters} bean, unless it has one, and a health indicator for it. The store is the
 * application's {@link Store} bean if there is one, and otherwise that of {@code counters.uri}.
 */
@AutoConfiguration
@EnableConfigurationProperties(CountersProperties.class)
public final class CountersAutoConfiguration {
    CountersAutoConfiguration() {}

    @Bean
    @ConditionalOnMissingBean
    Counters counters(
            CountersProperties properties, ObjectProvider<Store> store, ObjectProvider<MeterRegistry> registry) {
        if (properties.uri() == null && store.getIfAvailable() == null) {
            throw new IllegalStateException(
                    "No store is named: set counters.uri, for example to sqlite:counters.db, or declare a Store bean");
        }
        DistributedCounters.Builder builder = DistributedCounters.builder();
        PropertyMapper map = PropertyMapper.get();
        map.from(properties.uri()).to(builder::uri);
        map.from(properties.namespace()).whenHasText().to(builder::namespace);
        map.from(properties.site()).whenHasText().to(builder::site);
        map.from(properties.timeout()).to(builder::timeout);
        map.from(properties.pollInterval()).to(builder::pollInterval);
        map.from(properties.maxQueuedCalls()).to(builder::maxQueuedCalls);
        map.from(properties.cache()).whenHasText().to(uri -> builder.cache(uri));
        map.from(properties.user()).whenHasText().to(user -> builder.option("user", user));
        map.from(properties.password()).whenHasText().to(password -> builder.option("password", password));
        map.from(properties.passwordFile()).whenHasText().to(file -> builder.option("password-file", file));
        // Spring reads the variable COUNTERS_OPTIONS_TLS_CA as tls.ca.
        properties.options().forEach((name, value) -> builder.option(name.replace('.', '-'), value));
        store.ifAvailable(builder::store);
        registry.ifAvailable(builder::meterRegistry);
        return builder.tagMetersWithNames(properties.tagMetersWithNames()).build();
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HealthIndicator.class)
    static final class Health {
        @Bean
        @ConditionalOnEnabledHealthIndicator("counters")
        @ConditionalOnMissingBean(name = "countersHealthIndicator")
        HealthIndicator countersHealthIndicator(Counters counters) {
            return new CountersHealthIndicator(counters);
        }
    }
}
