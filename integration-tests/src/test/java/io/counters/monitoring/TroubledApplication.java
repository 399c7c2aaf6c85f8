package io.counters.monitoring;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.counters.AtomicLongOptions;
import io.counters.Counters;
import io.counters.CountersException;
import io.counters.OutcomeUnknownException;
import io.counters.core.DistributedCounters;
import io.counters.core.MemoryStore;
import io.counters.spi.Outcome;
import io.counters.spi.Store;
import io.counters.tck.Fault;
import io.counters.tck.FaultyStore;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Serves its meters on loopback. It has one client that is healthy, and one for each trouble, in a namespace so named. */
final class TroubledApplication implements AutoCloseable {
    private static final Duration CLEAN_UP_INTERVAL = Duration.ofSeconds(1);
    private static final int QUEUE_CAP = 10;

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final ScheduledExecutorService traffic = Executors.newScheduledThreadPool(2);
    private final Deque<Runnable> onClose = new ArrayDeque<>();
    private final HttpServer server;

    TroubledApplication(Path folder) throws IOException, SQLException {
        stayHealthy(folder.resolve("healthy.db"));
        loseOneOutcome();
        loseTheStore();
        loseOneRace();
        fillTheQueue();
        waitForEver();
        stallCleanUp();
        damageARecord(folder.resolve("damaged.db"));

        server = HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        server.createContext("/metrics", exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
                exchange.sendResponseHeaders(200, 0);
                registry.scrape(exchange.getResponseBody());
            }
        });
        server.start();
    }

    int port() {
        return server.getAddress().getPort();
    }

    List<String> meterNames() {
        return registry.getMeters().stream()
                .map(meter -> meter.getId().getName())
                .toList();
    }

    private void stayHealthy(Path file) {
        Counters counters = open(client("healthy").uri("sqlite:" + file).cleanUpEvery(CLEAN_UP_INTERVAL));
        var brief = AtomicLongOptions.defaults().withExpireAfterCreate(Duration.ofSeconds(1));
        repeat(() -> {
            String name = UUID.randomUUID().toString();
            counters.atomicLong(name, brief).increment();
            counters.shardedCounter("views").cachedSum();
            var latch = counters.createCountDownLatch(name, 1);
            latch.countDown();
            latch.awaitAsync().join();
        });
    }

    /** Prometheus never sees this series at 0, nor sees it rise. */
    private void loseOneOutcome() {
        FaultyStore store = FaultyStore.inMemory();
        Counters counters = open(client("unknown").store(store));
        counters.atomicLong("orders").increment();
        store.always(Fault.LOSE_REPLY);
        var hasty = counters.withTimeout(Duration.ofSeconds(1));
        assertThatThrownBy(hasty.atomicLong("orders")::increment).isInstanceOf(OutcomeUnknownException.class);
        store.heal();
    }

    private void loseTheStore() {
        FaultyStore store = FaultyStore.inMemory();
        store.always(Fault.OUTAGE);
        Counters counters = open(client("lost").store(store).timeout(Duration.ofMillis(1_500)));
        repeat(counters.atomicLong("orders")::increment);
    }

    private void loseOneRace() {
        Store store = new MemoryStore();
        var raced = new AtomicBoolean();
        var contended = (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(),
                new Class<?>[] {Store.class},
                (proxy, method, arguments) -> method.getName().equals("apply") && !raced.getAndSet(true)
                        ? new Outcome.Conflict()
                        : method.invoke(store, arguments));
        open(client("contended").store(contended)).atomicLong("orders").increment();
    }

    private void fillTheQueue() {
        FaultyStore store = FaultyStore.inMemory();
        store.always(Fault.FREEZE);
        Counters counters =
                open(client("queued").store(store).maxQueuedCalls(QUEUE_CAP).timeout(Duration.ofHours(1)));
        onClose.push(store::heal);
        for (int i = 0; i < QUEUE_CAP; i++) {
            var unused = counters.atomicLong("orders").addAsync(1);
        }
    }

    private void waitForEver() {
        var unused = open(client("waiting").store(new MemoryStore()))
                .createCountDownLatch("job", 1)
                .awaitAsync();
    }

    /** To Prometheus, whose clock is right, its latest step is a day old. */
    private void stallCleanUp() {
        Clock yesterday = Clock.offset(Clock.systemUTC(), Duration.ofDays(-1));
        open(client("stalled").store(new MemoryStore()).clock(yesterday).cleanUpEvery(CLEAN_UP_INTERVAL));
    }

    private void damageARecord(Path file) throws SQLException {
        open(client("damaged").uri("sqlite:" + file).cleanUpEvery(CLEAN_UP_INTERVAL))
                .atomicLong("orders")
                .increment();
        try (var connection = DriverManager.getConnection("jdbc:sqlite:" + file);
                var statement = connection.createStatement()) {
            statement.executeUpdate("UPDATE counters_cells SET value = 'many' WHERE key = 'damaged/long/-/orders'");
        }
    }

    private DistributedCounters.Builder client(String namespace) {
        return DistributedCounters.builder().namespace(namespace).meterRegistry(registry);
    }

    private Counters open(DistributedCounters.Builder builder) {
        Counters counters = builder.build();
        onClose.push(counters::close);
        return counters;
    }

    private void repeat(Runnable calls) {
        Runnable round = () -> {
            try {
                calls.run();
            } catch (CountersException e) {
                // The meters have counted it.
            }
        };
        var unused = traffic.scheduleWithFixedDelay(round, 0, 200, TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        server.stop(0);
        traffic.shutdownNow();
        onClose.forEach(Runnable::run);
    }
}
