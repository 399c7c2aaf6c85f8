package io.counters.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.counters.AtomicLongOptions;
import io.counters.Counters;
import io.counters.core.DistributedCounters;
import io.counters.core.MemoryStore;
import io.counters.spi.Store;
import io.counters.tck.Fault;
import io.counters.tck.FaultyStore;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class CountersAutoConfigurationTest {
    private final ApplicationContextRunner runner =
            new ApplicationContextRunner().withConfiguration(AutoConfigurations.of(CountersAutoConfiguration.class));

    @Test
    void thePropertiesConfigureTheBeanAndItUsesTheApplicationsRegistry() {
        runner.withPropertyValues("counters.uri=memory:spring", "counters.namespace=shop", "counters.site=eu")
                .withBean(SimpleMeterRegistry.class)
                .run(context -> {
                    context.getBean(Counters.class).createCountDownLatch("job", 3);
                    try (Counters other = DistributedCounters.builder()
                            .uri("memory:spring")
                            .namespace("shop")
                            .site("eu")
                            .build()) {
                        assertThat(other.getCountDownLatch("job").getCount()).isEqualTo(3);
                    }
                    assertThat(context.getBean(MeterRegistry.class)
                                    .get("counters.calls")
                                    .timer()
                                    .count())
                            .isEqualTo(1);
                });
    }

    @Test
    void cleanUpFollowsItsProperties() {
        ApplicationContextRunner metered =
                runner.withPropertyValues("counters.uri=memory:").withBean(SimpleMeterRegistry.class);
        metered.withPropertyValues(
                        "counters.site=eu", "counters.clean-up-every=100 MS", "counters.clean-up-shared=true")
                .run(context -> {
                    context.getBean(Counters.class)
                            .atomicLong("n", AtomicLongOptions.defaults().withExpireAfterCreate(Duration.ofMillis(200)))
                            .increment();
                    MeterRegistry registry = context.getBean(MeterRegistry.class);
                    await().until(() ->
                            registry.get("counters.cleanup.removed").counter().count() == 1);
                });
        metered.withPropertyValues("counters.clean-up-every=Off")
                .run(context -> assertThat(context.getBean(MeterRegistry.class)
                                .find("counters.cleanup.removed")
                                .counter())
                        .isNull());
        metered.withPropertyValues("counters.clean-up-every=often")
                .run(context -> assertThat(context).getFailure().hasMessageContaining("counters.clean-up-every"));
    }

    @Test
    void withNoStoreTheApplicationDoesNotStartAndSaysWhy() {
        runner.run(context -> assertThat(context).getFailure().hasMessageContaining("counters.uri"));
    }

    @Test
    void anOptionThatTheStoreDoesNotKnowStopsTheStart() {
        runner.withPropertyValues("counters.uri=memory:", "counters.options.tls.ca=ca.pem")
                .run(context -> assertThat(context).getFailure().hasMessageContaining("tls-ca"));
    }

    @Test
    void theApplicationsOwnStoreIsUsed() {
        Store store = new MemoryStore();
        runner.withBean(Store.class, () -> store)
                .run(context -> context.getBean(Counters.class).atomicLong("n").add(5));
        try (Counters counters = DistributedCounters.builder().store(store).build()) {
            assertThat(counters.atomicLong("n").get()).isEqualTo(5);
        }
    }

    @Test
    void theApplicationsOwnClientIsKept() {
        runner.withBean("own", Counters.class, () -> DistributedCounters.open("memory:"))
                .run(context -> assertThat(context).getBeanNames(Counters.class).containsExactly("own"));
    }

    @Test
    void healthFollowsTheStore() {
        FaultyStore store = FaultyStore.inMemory();
        runner.withBean(Store.class, () -> store)
                .withPropertyValues("counters.timeout=1s")
                .run(context -> {
                    HealthIndicator indicator = context.getBean(HealthIndicator.class);
                    assertThat(indicator.health().getStatus()).isEqualTo(Status.UP);
                    store.always(Fault.OUTAGE);
                    assertThat(indicator.health().getStatus()).isEqualTo(Status.DOWN);
                    store.heal();
                    await().until(() -> indicator.health().getStatus().equals(Status.UP));
                });
    }

    @Test
    void theHealthIndicatorIsOptional() {
        ApplicationContextRunner configured = runner.withPropertyValues("counters.uri=memory:");
        configured
                .withPropertyValues("management.health.counters.enabled=false")
                .run(context ->
                        assertThat(context).hasSingleBean(Counters.class).doesNotHaveBean(HealthIndicator.class));
        configured
                .withClassLoader(new FilteredClassLoader(HealthIndicator.class))
                .run(context ->
                        assertThat(context).hasSingleBean(Counters.class).doesNotHaveBean(HealthIndicator.class));
    }

    @Test
    void thePropertiesDoNotPrintSecrets() {
        runner.withPropertyValues("counters.uri=etcd://ann:hunter2@127.0.0.1", "counters.password=hunter2")
                .withBean(Counters.class, () -> DistributedCounters.open("memory:"))
                .run(context -> assertThat(
                                context.getBean(CountersProperties.class).toString())
                        .doesNotContain("hunter2"));
    }

    @Test
    void theJarDescribesItsPropertiesToEditors() throws IOException {
        assertThat(Files.readString(Path.of("target/classes/META-INF/spring-configuration-metadata.json"), UTF_8))
                .contains(
                        "\"counters.uri\"",
                        "URI of the store",
                        "\"counters.fail-fast\"",
                        "counters.password-file",
                        "management.health.counters.enabled");
    }
}
