package io.counters.memcached;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.abort;

import io.counters.Counters;
import io.counters.ShardedCounter;
import io.counters.ShardedCounterOptions;
import io.counters.StoreUnavailableException;
import io.counters.core.DistributedCounters;
import io.counters.core.MemoryStore;
import io.counters.servers.Memcached;
import io.counters.servers.SharedServer;
import io.counters.spi.Cache;
import io.counters.spi.Deadline;
import io.counters.spi.Store;
import io.counters.spi.StoreUri;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(90)
class MemcachedCacheTest {
    private static final SharedServer<Memcached> SERVER = SharedServer.of(Memcached::start);
    private static final Duration HOUR = Duration.ofHours(1);

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final Store store = new MemoryStore();
    private Memcached server;

    @BeforeEach
    void emptyTheServer() {
        server = SERVER.get();
        server.command("flush_all");
    }

    @AfterEach
    void noThreadOutlivesClose() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
        eventually()
                .untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                        .noneMatch(t -> t.getName().matches("(?i).*(memcached|heal-session).*")));
    }

    @AfterAll
    static void stop() {
        SERVER.close();
    }

    @Test
    void oneClientsAddsReachAnothersCachedSumWithoutTheStore() {
        AtomicLong storeReads = new AtomicLong();
        Store watched = (Store) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("read") || method.getName().equals("snapshot")) {
                        storeReads.incrementAndGet();
                    }
                    return method.invoke(store, arguments);
                });
        ShardedCounter writer = counter(store, HOUR);
        ShardedCounter reader = counter(watched, HOUR);
        AtomicLong total = new AtomicLong(5);
        writer.add(5);
        eventually().until(() -> reader.cachedSum() == 5);

        // On a busy machine a read of the cache can time out and go to the store, so one clean round is enough.
        eventually().until(() -> {
            long readsBefore = storeReads.get();
            writer.add(2);
            long sum = total.addAndGet(2);
            eventually().until(() -> reader.cachedSum() == sum);
            return storeReads.get() == readsBefore;
        });
    }

    @Test
    void anyTextIsAKeyAndAnyAsciiAValue() {
        Cache cache = working(cache(server.uri()));
        Map<String, String> entries = new HashMap<>(Map.of("", "", "big", "x".repeat(250_000)));
        String longKey = "\u00e9".repeat(2_000);
        for (String key : List.of("a b", "a\r\nflush_all\r\n", "\0", "\ud83d\ude00", longKey + 1, longKey + 2)) {
            entries.put(key, entries.size() + "\r\nEND\r\n");
        }
        entries.forEach((key, value) -> cache.put(key, value, HOUR));
        assertThat(get(cache, entries.keySet())).isEqualTo(entries);

        cache.remove("a b");
        assertThat(get(cache, Set.of("a b", "\0"))).containsOnlyKeys("\0");
    }

    @Test
    void aShortLifetimeEndsAndALongOneIsNotReadAsADate() {
        Cache cache = working(cache(server.uri()));
        cache.put("short", "1", Duration.ofMillis(1));
        cache.put("long", "2", Duration.ofDays(400));

        eventually().until(() -> get(cache, Set.of("short", "long")).equals(Map.of("long", "2")));
    }

    @Test
    void clientsAgreeOnEachKeysServerAndOneServersLossCostsOnlyItsKeys() {
        try (Memcached second = Memcached.start()) {
            Map<String, String> entries = new HashMap<>();
            IntStream.range(0, 200).forEach(i -> entries.put("key " + i, "value " + i));
            Cache writer = working(cache(" Memcached://" + server.address() + ", " + second.address() + "/ "));
            Cache reader = cache("memcached://" + second.address() + "," + server.address());
            entries.forEach((key, value) -> writer.put(key, value, HOUR));
            eventually().until(() -> get(reader, entries.keySet()).equals(entries));

            second.kill();
            eventually()
                    .untilAsserted(
                            () -> assertThat(get(reader, entries.keySet())).hasSizeBetween(50, 150));
            eventually().until(() -> {
                entries.forEach((key, value) -> writer.put(key, value, HOUR));
                return get(reader, entries.keySet()).equals(entries);
            });
        }
    }

    @Test
    void underEvictionsNoReadExceedsTheAddsBegunAndTheCacheSettles() {
        AtomicLong begun = new AtomicLong();
        CompletableFuture<?> adds = CompletableFuture.allOf(IntStream.range(0, 4)
                .mapToObj(client -> counter(store, Duration.ofSeconds(1)))
                .map(writer -> inBackground(() -> IntStream.range(0, 2_500).forEach(i -> {
                    begun.incrementAndGet();
                    writer.increment();
                })))
                .toArray(CompletableFuture[]::new));
        ShardedCounter reader = counter(store, Duration.ofSeconds(1));
        for (int reads = 1; !adds.isDone(); reads++) {
            assertThat(reader.cachedSum()).isBetween(0L, begun.get());
            if (reads % 20 == 0) {
                server.command("flush_all");
            }
        }
        adds.join();

        eventually().until(() -> reader.cachedSum() == 10_000);
    }

    @Test
    void killedAndRestartedUnderLoadNoAddFailsAndTheSumIsNeverTooOld() {
        Duration maxAge = Duration.ofMillis(500);
        ShardedCounter writer = counter(store, maxAge);
        AtomicReference<Duration> skipped = new AtomicReference<>(Duration.ZERO);
        ShardedCounter reader = counter(store, maxAge, () -> Instant.now().plus(skipped.get()));
        AtomicLong acknowledged = new AtomicLong();
        AtomicBoolean stop = new AtomicBoolean();
        CompletableFuture<Void> load = inBackground(() -> {
            while (!stop.get()) {
                writer.increment();
                acknowledged.incrementAndGet();
                reader.cachedSum();
            }
        });
        try {
            for (Runnable fault : List.<Runnable>of(() -> {}, server::kill, server::restart)) {
                fault.run();
                long before = acknowledged.get();
                eventually().until(() -> acknowledged.get() > before + 200);
            }
            eventually().until(() -> !server.command("stats").contains("STAT get_hits 0\r"));
        } finally {
            stop.set(true);
        }
        load.join();

        skipped.set(maxAge);
        assertThat(reader.cachedSum()).isEqualTo(acknowledged.get());
    }

    @Test
    void aServerThatIsDeadAtTheStartIsUsedOnceItIsUp() {
        server.kill();
        Cache cache = cache(server.uri());
        try {
            assertThatThrownBy(() -> get(cache, Set.of("a")))
                    .isInstanceOf(StoreUnavailableException.class)
                    .hasMessageContaining(server.address());
            ShardedCounter counter = counter(store, HOUR);
            counter.add(3);
            assertThat(counter.cachedSum()).isEqualTo(3);
        } finally {
            server.restart();
        }
        working(cache);
    }

    /** The names are in this module's hosts file. */
    @ParameterizedTest
    @ValueSource(strings = {"my_cache", "cache.test.", "CACHE.Test", "[::ffff:127.0.0.1]", "unknown.test,cache.test"})
    void anyHostNameThatResolvesWorks(String hosts) {
        working(cache("memcached://" + hosts + ":" + server.port()));
    }

    /** The hosts file gives 127.0.0.2 a name whose first address is 127.0.0.1, where the other server is. */
    @Test
    void anAddressIsNotSwappedForAnotherOfTheSameName() throws IOException {
        try (ServerSocket second = new ServerSocket()) {
            try {
                second.bind(new InetSocketAddress("127.0.0.2", server.port()));
            } catch (BindException e) {
                abort("cannot listen on 127.0.0.2: " + e.getMessage());
            }
            second.setSoTimeout(10_000);

            cache("memcached://127.0.0.2:" + server.port());

            assertThatNoException().isThrownBy(() -> second.accept().close());
        }
    }

    @Test
    void aFrozenServerCostsNoMemoryAndNoWait() {
        Cache cache = working(cache(server.uri()));
        long heapBefore = liveHeap();
        server.freeze();
        try {
            String value = "x".repeat(2_000);
            IntStream.range(0, 50_000).forEach(i -> cache.put("key " + i, value, HOUR));
            assertThat(liveHeap() - heapBefore).as("of 100 MB put").isLessThan(30_000_000);

            assertThatThrownBy(() -> cache.get(Set.of("a"), Deadline.after(Duration.ofMillis(50))))
                    .isInstanceOf(StoreUnavailableException.class);
            // A miss in place of a timeout shows that callers have stopped waiting for it.
            eventually()
                    .until(() -> cache.get(Set.of("a"), Deadline.after(Duration.ofMillis(50)))
                            .isEmpty());
        } finally {
            server.thaw();
        }
        working(cache);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "127.0.0.1:0", "127.0.0.1:1/db", "127.0.0.1:1?tls=true", "me:secret@127.0.0.1:1"})
    void aUriThatAsksForMoreThanHostsIsRefused(String rest) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> cache("memcached://" + rest))
                .withMessageNotContaining("secret");
    }

    private Cache cache(String uri) {
        Cache cache = new MemcachedProvider().open(StoreUri.parse(uri));
        opened.push(cache);
        return cache;
    }

    private ShardedCounter counter(Store on, Duration maxAge) {
        return counter(on, maxAge, InstantSource.system());
    }

    private ShardedCounter counter(Store on, Duration maxAge, InstantSource time) {
        Counters client = DistributedCounters.builder()
                .store(on)
                .cache(server.uri())
                .clock(time.withZone(ZoneOffset.UTC))
                .build();
        opened.push(client);
        return client.shardedCounter("views", ShardedCounterOptions.defaults().withCacheMaxAge(maxAge));
    }

    private static Map<String, String> get(Cache cache, Set<String> keys) {
        return cache.get(keys, Deadline.after(Duration.ofSeconds(10)));
    }

    private static Cache working(Cache cache) {
        eventually().until(() -> {
            cache.put("probe", "1", HOUR);
            return get(cache, Set.of("probe")).containsKey("probe");
        });
        return cache;
    }

    private static ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(30)).ignoreException(StoreUnavailableException.class);
    }

    private static CompletableFuture<Void> inBackground(Runnable work) {
        return CompletableFuture.runAsync(work, task -> new Thread(task).start());
    }

    private static long liveHeap() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
