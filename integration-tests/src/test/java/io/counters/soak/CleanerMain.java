package io.counters.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.AtomicLongOptions;
import io.counters.Counters;
import io.counters.LatchOptions;
import io.counters.ShardedCounterOptions;
import io.counters.core.DistributedCounters;
import io.counters.servers.BareStore;
import io.counters.spi.Store;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.time.Clock;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A process that does nothing but background clean-up. Each line of its input opens its client, or closes it again, on
 * a connection that stays. It says {@link #READY} at first and after each line, and tells of each removal.
 */
final class CleanerMain {
    static final Duration INTERVAL = Duration.ofSeconds(15);
    static final String READY = "ready";
    static final String REMOVED = "removed ";

    private static final int WARM_UP_COUNTERS = 80;

    private CleanerMain() {}

    public static void main(String[] arguments) {
        PrintStream replies = System.out;
        System.setOut(System.err);
        try {
            serve(BareStore.open(arguments[0]), replies);
        } catch (IOException | RuntimeException e) {
            e.printStackTrace();
            System.exit(1);
        }
        System.exit(0);
    }

    private static void serve(Store store, PrintStream replies) throws IOException {
        warmUp(store);
        var meters = new SimpleMeterRegistry();
        tellOfRemovals(meters, replies);
        var commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        replies.println(READY);
        while (commands.readLine() != null) {
            try (Counters counters = DistributedCounters.builder()
                    .store(store)
                    .namespace(SoakedStore.NAMESPACE)
                    .cleanUpEvery(INTERVAL)
                    .meterRegistry(meters)
                    .build()) {
                counters.onBackgroundError(
                        error -> replies.println(error.toString().replaceAll("\\s+", " ")));
                replies.println(READY);
                commands.readLine();
            }
            replies.println(READY);
        }
    }

    /** Connects, and has the code that removes compiled, which is no cost of clean-up in a process that has run for a while. */
    private static void warmUp(Store store) {
        Duration life = Duration.ofHours(1);
        var builder = DistributedCounters.builder()
                .store(store)
                .namespace("warm-up-" + UUID.randomUUID())
                .timeout(Duration.ofMinutes(1))
                .noCleanUp();
        try (Counters counters = builder.build()) {
            for (int i = 0; i < WARM_UP_COUNTERS; i++) {
                String name = "name-" + i;
                counters.atomicLong(name, AtomicLongOptions.defaults().withExpireAfterCreate(life))
                        .add(1, "key");
                counters.shardedCounter(name, ShardedCounterOptions.defaults().withExpireAfterCreate(life))
                        .add(1, "key");
                counters.createCountDownLatch(name, 1, LatchOptions.defaults().withExpireAfterWrite(life));
            }
        }
        try (Counters later =
                builder.clock(Clock.offset(Clock.systemUTC(), life)).build()) {
            later.admin().sweep();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private static void tellOfRemovals(MeterRegistry meters, PrintStream replies) {
        var told = new AtomicLong();
        Runnable look = () -> {
            long removed = (long) meters.find("counters.cleanup.removed").counters().stream()
                    .mapToDouble(Counter::count)
                    .sum();
            long news = removed - told.getAndSet(removed);
            if (news > 0) {
                replies.println(REMOVED + news);
            }
        };
        Executors.newSingleThreadScheduledExecutor().scheduleWithFixedDelay(look, 0, 100, TimeUnit.MILLISECONDS);
    }
}
