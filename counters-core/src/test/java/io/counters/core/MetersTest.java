package io.counters.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.counters.AtomicLongOptions;
import io.counters.CounterOutOfRangeException;
import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.OutcomeUnknownException;
import io.counters.spi.Outcome;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class MetersTest {
    private final MeterRegistry registry = new SimpleMeterRegistry();
    private final DistributedCounters.Builder builder =
            DistributedCounters.builder().uri("memory:").meterRegistry(registry);

    private double count(String name, String... tags) {
        return registry.get(name).tags(tags).counter().count();
    }

    private double gauge(String name, String... tags) {
        return registry.get(name).tags(tags).gauge().value();
    }

    private long timed(String name, String... tags) {
        return registry.get(name).tags(tags).timer().count();
    }

    @Test
    void callsAreTimedByPrimitiveOperationStoreAndOutcomeButNotByName() {
        try (Counters counters = builder.build()) {
            var seats =
                    counters.atomicLong("seats", AtomicLongOptions.defaults().withMaxValue(2));
            seats.increment();
            seats.increment();
            assertThatThrownBy(seats::increment).isInstanceOf(CounterOutOfRangeException.class);
        }
        assertThat(timed("counters.calls", "primitive", "atomic_long", "operation", "add", "outcome", "success"))
                .isEqualTo(2);
        assertThat(timed("counters.calls", "store", "memory", "outcome", "refused"))
                .isEqualTo(1);
        assertThat(timed("counters.store.requests", "operation", "apply")).isEqualTo(2);
        assertThat(registry.getMeters())
                .flatMap(meter -> meter.getId().getTags())
                .map(Tag::getValue)
                .doesNotContain("seats");
    }

    @Test
    void namesAreTagsForThoseWhoOptIn() {
        try (Counters counters = builder.tagMetersWithNames(true).build()) {
            counters.shardedCounter("views").increment();
        }
        assertThat(timed("counters.calls", "name", "views", "primitive", "sharded_counter"))
                .isEqualTo(1);
    }

    @Test
    void lostRepliesAndRacesAreCounted() {
        AtomicInteger applies = new AtomicInteger();
        builder.store(
                Intercepted.store((method, request) -> switch (method.equals("apply") ? applies.incrementAndGet() : 0) {
                    case 1 -> new Outcome.Conflict();
                    case 2 -> throw new OutcomeUnknownException("request lost");
                    case 4 -> {
                        request.call();
                        throw new OutcomeUnknownException("reply lost");
                    }
                    default -> request.call();
                }));
        try (Counters counters = builder.build()) {
            assertThat(counters.atomicLong("n").increment()).isEqualTo(1);
        }
        assertThat(count("counters.store.conflicts")).isEqualTo(1);
        assertThat(count("counters.store.retries")).isEqualTo(2);
        assertThat(count("counters.settlements", "outcome", "voided")).isEqualTo(1);
        assertThat(count("counters.settlements", "outcome", "applied")).isEqualTo(1);
    }

    @Test
    void queuedCallsShowAsDepthAndThenAsOneBatch() {
        CountDownLatch entered = new CountDownLatch(1);
        CountDownLatch gate = new CountDownLatch(1);
        builder.store(Intercepted.store((method, request) -> {
            entered.countDown();
            gate.await();
            return request.call();
        }));
        try (Counters counters = builder.build()) {
            CompletableFuture<Long> last = counters.atomicLong("n").addAsync(1);
            await().until(() -> entered.getCount() == 0);
            for (int i = 0; i < 9; i++) {
                last = counters.atomicLong("n").addAsync(1);
            }
            assertThat(gauge("counters.queue.depth")).isEqualTo(10);
            assertThat(gauge("counters.queue.capacity")).isEqualTo(16_384);
            gate.countDown();
            assertThat(last.join()).isEqualTo(10);
        }
        assertThat(registry.get("counters.batch.size").summary().max()).isGreaterThanOrEqualTo(9);
    }

    @Test
    void waitersAreGaugedAndTheirWaitsTimed() {
        try (Counters counters = builder.build()) {
            DistributedCountDownLatch latch = counters.createCountDownLatch("job", 1);
            CompletableFuture<Void> waiting = latch.awaitAsync();
            assertThat(gauge("counters.latch.waiters")).isEqualTo(1);
            latch.countDown();
            waiting.join();
            await().until(() -> gauge("counters.latch.waiters") == 0);
        }
        assertThat(timed("counters.latch.wait", "outcome", "success")).isEqualTo(1);
    }

    @Test
    void theOldestWaitIsGaugedWhileItLasts() {
        try (Counters counters = builder.build()) {
            DistributedCountDownLatch first = counters.createCountDownLatch("first", 1);
            DistributedCountDownLatch second = counters.createCountDownLatch("second", 1);
            CompletableFuture<Void> older = first.awaitAsync();
            await().until(() -> gauge("counters.latch.longest.wait") > 0.1);
            double age = gauge("counters.latch.longest.wait");
            CompletableFuture<Void> younger = second.awaitAsync();
            assertThat(gauge("counters.latch.longest.wait")).isBetween(age, 60.0);

            first.countDown();
            second.countDown();
            CompletableFuture.allOf(older, younger).join();
            await().until(() -> gauge("counters.latch.longest.wait") == 0);
        }
    }

    @Test
    void cachedSumsCountAsMissesAndHits() {
        try (Counters counters = builder.build()) {
            for (int i = 0; i < 3; i++) {
                counters.shardedCounter("views").cachedSum();
            }
        }
        assertThat(count("counters.cache.gets", "result", "miss")).isEqualTo(1);
        assertThat(count("counters.cache.gets", "result", "hit")).isEqualTo(2);
    }

    @Test
    void shardGrowthIsCounted() {
        AtomicInteger applies = new AtomicInteger();
        builder.store(
                Intercepted.store((method, request) -> method.equals("apply") && applies.incrementAndGet() % 2 == 0
                        ? new Outcome.Conflict()
                        : request.call()));
        try (Counters counters = builder.build()) {
            var views = counters.shardedCounter("views");
            await().pollInterval(Duration.ofMillis(1)).until(() -> {
                views.increment();
                return views.shards() > 1;
            });
            await().ignoreExceptions().until(() -> count("counters.shards.growths") >= 1);
        }
    }

    @Test
    void theConnectionStateIsGaugedUntilTheClientCloses() {
        try (Counters counters = builder.build()) {
            assertThat(gauge("counters.connection.state", "state", "connecting"))
                    .isEqualTo(1);
            counters.atomicLong("n").get();
            assertThat(gauge("counters.connection.state", "state", "connecting"))
                    .isZero();
            assertThat(gauge("counters.connection.state", "state", "connected")).isEqualTo(1);
        }
        assertThat(registry.find("counters.connection.state").gauges()).isEmpty();
    }
}
