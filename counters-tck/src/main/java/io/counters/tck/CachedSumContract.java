package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.Counters;
import io.counters.ShardedCounter;
import io.counters.ShardedCounterOptions;
import io.counters.spi.Cache;
import io.counters.spi.Deadline;
import io.counters.spi.Store;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Cached sums, which are never too old, never too high, and never needed. */
abstract class CachedSumContract extends Subject {
    private static final ShardedCounterOptions CACHED =
            ShardedCounterOptions.defaults().withShards(16).withCacheMaxAge(HOUR);

    /** It keeps entries past their lifetime, so that only the client's own check of their age protects it. */
    private static final class MapCache implements Cache {
        private final Map<String, String> entries = new ConcurrentHashMap<>();
        private volatile boolean dead;

        private Map<String, String> reach() {
            if (dead) {
                throw new IllegalStateException("simulated death of the cache");
            }
            return entries;
        }

        @Override
        public Map<String, String> get(Set<String> keys, Deadline deadline) {
            Map<String, String> found = new HashMap<>(reach());
            found.keySet().retainAll(keys);
            return found;
        }

        @Override
        public void put(String key, String value, Duration lifetime) {
            reach().put(key, value);
        }

        @Override
        public void remove(String key) {
            reach().remove(key);
        }

        @Override
        public void close() {}
    }

    private final MapCache cache = new MapCache();

    CachedSumContract(SharedStores stores) {
        super(stores);
    }

    @Test
    void aWarmSumMakesNoRequestAndShowsThisClientsAdds() {
        FaultyStore store = faultyStore();
        ShardedCounter counter = client(store).shardedCounter("n", CACHED);
        counter.add(5);
        assertThat(counter.cachedSum()).isEqualTo(5);
        counter.add(2);
        counter.add(3, "key");
        long before = store.calls();

        assertThat(counter.cachedSum()).isEqualTo(10);
        assertThat(store.calls()).isEqualTo(before);
    }

    @Test
    void anotherClientsAddsShowWithinTheMaximumAgeHoweverOftenThisOneWrites() {
        ShardedCounter counter = client().shardedCounter("n", CACHED);
        counter.increment();
        assertThat(counter.cachedSum()).isEqualTo(1);
        client().shardedCounter("n").add(100, "key");

        clock.advance(HOUR.dividedBy(2));
        counter.increment();
        clock.advance(HOUR.dividedBy(2).plusMillis(1));

        assertThat(counter.cachedSum()).isEqualTo(102);
    }

    @Test
    void eachHandleKeepsToItsOwnMaximumAge() {
        Counters client = client();
        assertThat(client.shardedCounter("n", CACHED).cachedSum()).isZero();
        client().shardedCounter("n").increment();

        clock.advance(Duration.ofSeconds(2));

        assertThat(client.shardedCounter("n", CACHED.withCacheMaxAge(Duration.ofSeconds(1)))
                        .cachedSum())
                .isEqualTo(1);
    }

    @Test
    void addsWriteThroughToASharedCache() {
        FaultyStore store = faultyStore();
        ShardedCounter reader = sharing(store);
        ShardedCounter writer = sharing(faultyStore());
        writer.add(5);
        assertThat(reader.cachedSum()).isEqualTo(5);
        long before = store.calls();

        writer.add(2);

        assertThat(reader.cachedSum()).isEqualTo(7);
        assertThat(store.calls()).isEqualTo(before);
    }

    @Test
    void underEvictionsNoReadExceedsTheAddsBegunAndTheCacheSettlesOnTheTotal() {
        ShardedCounter reader = sharing(faultyStore());
        AtomicLong begun = new AtomicLong();
        List<ShardedCounter> writers = List.of(sharing(faultyStore()), sharing(faultyStore()));
        Future<?> adding = inBackground(() -> inParallel(
                2,
                20,
                i -> resultsOf(Stream.generate(() -> {
                            begun.incrementAndGet();
                            return writers.get(i).addAsync(1);
                        })
                        .limit(250)
                        .toList())));
        Random random = new Random(13);

        do {
            assertThat(reader.cachedSum()).isBetween(0L, begun.get());
            cache.entries.keySet().removeIf(key -> random.nextInt(4) == 0);
        } while (!adding.isDone());
        resultOf(adding);

        clock.advance(HOUR.plusMillis(1));
        assertThat(List.of(reader.cachedSum(), reader.cachedSum())).containsOnly(10_000L);
    }

    @Test
    void aDeadOrGarbledCacheCostsOnlySpeed() {
        ShardedCounter counter = sharing(faultyStore());
        cache.dead = true;
        counter.add(5);
        assertThat(counter.cachedSum()).isEqualTo(5);

        cache.dead = false;
        counter.add(2);
        assertThat(counter.cachedSum()).isEqualTo(7);
        cache.entries.replaceAll((key, value) -> "not a number");
        assertThat(counter.cachedSum()).isEqualTo(7);
    }

    @Test
    void aResetOrDeletionLeavesNothingOfTheOldTotalInTheCache() {
        Counters client = client();
        ShardedCounter counter = client.shardedCounter("n", CACHED);
        for (Function<String, Future<Void>> end : List.<Function<String, Future<Void>>>of(
                client.admin()::resetShardedCounter, client.admin()::deleteShardedCounter)) {
            counter.add(100, "key");
            assertThat(counter.cachedSum()).isGreaterThanOrEqualTo(100);

            resultOf(end.apply("n"));
            counter.increment();

            assertThat(counter.cachedSum()).isEqualTo(1);
        }
    }

    private ShardedCounter sharing(Store store) {
        return client(store, builder -> builder.cache(cache)).shardedCounter("n", CACHED);
    }
}
