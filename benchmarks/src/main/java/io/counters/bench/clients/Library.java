package io.counters.bench.clients;

import io.counters.Counters;
import io.counters.DistributedAtomicLong;
import io.counters.DistributedCountDownLatch;
import io.counters.LatchOptions;
import io.counters.bench.load.Client;
import io.counters.bench.load.Contender;
import io.counters.core.DistributedCounters;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/** This library, with its default settings but for the timeout. It must also link against the last release. */
public final class Library implements Client {
    private static final long LATCH_COUNT = 1_000_000_000_000L;

    private interface Handles {
        Counter get(Counters counters, String name);
    }

    private final Counters counters;
    private final Handles handles;

    private Library(String uri, Handles handles) {
        this.counters = builder().uri(uri).build();
        this.handles = handles;
    }

    /** A cold server on a busy machine can outlast the default timeout, and no baseline has one as short. */
    public static DistributedCounters.Builder builder() {
        return DistributedCounters.builder().timeout(Duration.ofMinutes(1));
    }

    public static Contender increments(String uri) {
        return contender("library", uri, (counters, name) -> {
            DistributedAtomicLong counter = counters.atomicLong(name);
            return new Counter(counter::increment, counter::get, Optional.of(() -> counter.addAsync(1)));
        });
    }

    public static Contender keyedAdds(String uri) {
        return contender("keyed", uri, (counters, name) -> {
            DistributedAtomicLong counter = counters.atomicLong(name);
            return new Counter(() -> counter.add(1, newKey()), counter::get);
        });
    }

    public static Contender namedCountDowns(String title, String uri, LatchOptions options, Supplier<String> newTask) {
        return contender(title, uri, (counters, name) -> {
            DistributedCountDownLatch latch = counters.getOrCreateCountDownLatch(name, LATCH_COUNT, options);
            return new Counter(() -> latch.countDown(newTask.get()), () -> LATCH_COUNT - latch.getCount());
        });
    }

    private static Contender contender(String title, String uri, Handles handles) {
        return new Contender(title, () -> new Library(uri, handles));
    }

    /** Returns 36 random characters. Unlike {@link UUID#randomUUID}, this takes no lock. */
    public static String newKey() {
        return new UUID(
                        ThreadLocalRandom.current().nextLong(),
                        ThreadLocalRandom.current().nextLong())
                .toString();
    }

    @Override
    public Counter counter(String name) {
        return handles.get(counters, name);
    }

    @Override
    public void close() {
        counters.close();
    }
}
