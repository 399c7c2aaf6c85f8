package io.counters.redis;

import static org.awaitility.Awaitility.await;

import io.counters.Counters;
import io.counters.core.DistributedCounters;
import io.counters.servers.RedisCluster;
import io.counters.servers.RedisNodes;
import io.counters.servers.RedisSentinels;
import io.counters.servers.RedisServer;
import io.counters.servers.SharedServer;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Condition;
import io.counters.spi.Deadline;
import io.counters.spi.Effect;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Page;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.ScanListener;
import io.counters.spi.Store;
import io.counters.spi.StoreUri;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;

/** The servers that the test classes share, and short ways to speak the SPI. */
final class Fixtures {
    static final SharedServer<RedisServer> REDIS = SharedServer.of(RedisServer::start);
    static final SharedServer<RedisServer> VALKEY =
            SharedServer.of(RedisServer.builder().valkey()::start);
    static final SharedServer<RedisCluster> CLUSTER = SharedServer.of(RedisCluster::start);
    static final SharedServer<RedisSentinels> SENTINELS = SharedServer.of(RedisSentinels::start);
    static final Layout LAYOUT = new Layout(Layout.DEFAULT_PREFIX);
    static final Duration LONG = Duration.ofSeconds(60);

    private static final AtomicLong SEQUENCES = new AtomicLong(System.currentTimeMillis() * 1_000);

    /** For the tests that run on both servers. */
    enum Kind {
        REDIS,
        VALKEY;

        RedisServer server() {
            return (this == REDIS ? Fixtures.REDIS : Fixtures.VALKEY).get();
        }
    }

    private Fixtures() {}

    static Store open(String uri) {
        return (uri.startsWith("rediss") ? new RedisTlsProvider() : new RedisProvider()).open(StoreUri.parse(uri));
    }

    static Counters client(String uri) {
        return DistributedCounters.builder()
                .uri(uri)
                .namespace(unique())
                .timeout(LONG)
                .build();
    }

    static String unique() {
        return UUID.randomUUID().toString();
    }

    static Deadline soon() {
        return Deadline.after(LONG);
    }

    static Deadline briefly() {
        return Deadline.after(Duration.ofMillis(500));
    }

    static Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.MILLIS);
    }

    static ConditionFactory eventually() {
        return await().atMost(LONG).pollInSameThread().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(20));
    }

    static NewCell newCell(String key) {
        return new NewCell(key, 0, Map.of(), now(), Optional.empty());
    }

    static Cell createCell(Store store) {
        return store.create(newCell(unique()), soon());
    }

    static List<Cell> createCells(Store store, String prefix, int count) {
        List<NewCell> cells =
                IntStream.range(0, count).mapToObj(i -> newCell(prefix + i)).toList();
        return store.createAll(cells, soon()).stream()
                .map(result -> result.get())
                .toList();
    }

    static long value(Store store, Cell cell) {
        return store.read(Set.of(cell.key()), soon()).get(cell.key()).value();
    }

    static Mark mark(String name, Optional<Instant> expiry) {
        return new Mark(name, 1, OptionalLong.empty(), expiry);
    }

    static Mark mark(String name) {
        return mark(name, Optional.empty());
    }

    /** Adds one, with these marks. */
    static Change add(Cell cell, Mark... marks) {
        Set<String> names = Stream.of(marks).map(Mark::name).collect(Collectors.toSet());
        return new Change(
                cell.key(),
                cell.epoch(),
                1,
                SEQUENCES.incrementAndGet(),
                now(),
                new Condition(Long.MIN_VALUE, Long.MAX_VALUE - 1, Map.of(), names),
                new Effect(false, 1, Map.of(), List.of(marks), Optional.empty()),
                false);
    }

    static List<Cell> list(Store store, String prefix, ScanListener listener, Runnable afterPage) {
        List<Cell> cells = new ArrayList<>();
        Optional<String> cursor = Optional.empty();
        do {
            Page<Cell> page = store.readableCells(prefix, cursor, listener, soon());
            cells.addAll(page.items());
            afterPage.run();
            cursor = page.next();
        } while (cursor.isPresent());
        return cells;
    }

    /** Returns what each step removed. */
    static List<Long> reclaim(Store store, String prefix, ReclaimScope scope, ScanListener listener) {
        List<Long> removed = new ArrayList<>();
        Optional<String> cursor = Optional.empty();
        do {
            Reclaimed step = store.reclaimWithin(prefix, scope, now(), cursor, listener, soon());
            removed.add(step.removed());
            cursor = step.next();
        } while (cursor.isPresent());
        return removed;
    }

    /** Returns a number from a node's INFO, found by the text before it, or 0 if there is none. */
    static long statistic(RedisNodes server, int node, String before) {
        return server.command(node, "INFO", "everything")
                .get(0)
                .lines()
                .filter(line -> line.startsWith(before))
                .mapToLong(
                        line -> Long.parseLong(line.substring(before.length()).split(",", 2)[0]))
                .sum();
    }

    /** Creates a user on a node with the manual's rights and then these, and returns its login for a URI. */
    static String user(RedisNodes server, int node, String name, String... rules) {
        try (Stream<String> manual = Files.lines(Path.of("../docs/stores/redis.md"))) {
            String line = manual.filter(text -> text.startsWith("ACL SETUSER shop "))
                    .findFirst()
                    .orElseThrow();
            Stream<String> words =
                    Stream.of(line.replace(" shop ", " " + name + " reset ").split(" "));
            server.command(node, Stream.concat(words, Stream.of(rules)).toArray(String[]::new));
            return name + ":secret@";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
