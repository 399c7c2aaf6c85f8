package io.counters.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.Counters;
import io.counters.HoldState;
import io.counters.QuotaOptions;
import io.counters.StockOptions;
import io.counters.core.DistributedCounters;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A store of each test's own, which an application and the command share. */
@Timeout(120)
abstract class OnSqlite {
    /** The report of a whole copy of {@link #createEveryKind()}. */
    static final String ALL_SIX = "in the source: 6, copied: 6, mismatches: 0";

    private static final QuotaOptions PLAN = QuotaOptions.tokenBucket(10, Duration.ofDays(10));

    @TempDir
    Path folder;

    String uri;
    Counters application;

    @BeforeEach
    void open() {
        uri = "sqlite:" + folder.resolve("c.db");
        application = DistributedCounters.builder()
                .uri(uri)
                .timeout(Duration.ofSeconds(60))
                .build();
    }

    @AfterEach
    void close() {
        application.close();
    }

    Run counters(String... arguments) {
        return Run.script(uri, arguments);
    }

    /** Returns a client of the same store whose clock is a day behind. */
    Counters yesterdayAt(String site) {
        return DistributedCounters.builder()
                .uri(uri)
                .site(site)
                .clock(Clock.offset(Clock.systemUTC(), Duration.ofDays(-1)))
                .build();
    }

    /** Creates six counters, one of each kind. */
    void createEveryKind() {
        application.atomicLong("orders").add(40, "first");
        application.atomicLong("orders").add(2);
        application.shardedCounter("views").add(7, "seen");
        application.createCountDownLatch("job", 2).countDown("task");
        application.idSequence("ids", 10).next();
        application.stock("seats", StockOptions.defaults().withInitialAmount(5)).hold("ann", 2, Duration.ofHours(1));
        application.quota("api", PLAN).tryAcquire(3, "request");
    }

    static void assertHasEveryKind(String uri, String namespace) {
        try (Counters copy =
                DistributedCounters.builder().uri(uri).namespace(namespace).build()) {
            assertThat(copy.atomicLong("orders").add(40, "first")).isEqualTo(40);
            assertThat(copy.atomicLong("orders").get()).isEqualTo(42);
            assertThat(copy.shardedCounter("views").add(7, "seen")).isFalse();
            assertThat(copy.shardedCounter("views").sum()).isEqualTo(7);
            assertThat(copy.getCountDownLatch("job").countDown("task")).isFalse();
            assertThat(copy.getCountDownLatch("job").getCount()).isEqualTo(1);
            assertThat(copy.idSequence("ids", 10).next()).isEqualTo(11);
            assertThat(copy.stock("seats").lookUp("ann").state()).isEqualTo(HoldState.HELD);
            assertThat(copy.stock("seats").level().available()).isEqualTo(3);
            assertThat(copy.quota("api", PLAN).tryAcquire(3, "request").remaining())
                    .isEqualTo(7);
        }
    }

    void createLongs(String prefix, int count) {
        IntStream.range(0, count)
                .mapToObj(i -> application.atomicLong(prefix + i).addAsync(1))
                .toList()
                .forEach(CompletableFuture::join);
    }

    /** Runs the command while the application writes "orders" before each listing of the store. */
    Run besideAWriter(String... arguments) {
        return observed(
                method -> {
                    if (method.equals("readableCells")) {
                        application.atomicLong("orders").increment();
                    }
                },
                arguments);
    }

    Run observed(ObservedProvider.Observer observer, String... arguments) {
        ObservedProvider.observer = observer;
        return Run.script("observed:" + folder.resolve("c.db"), arguments);
    }
}
