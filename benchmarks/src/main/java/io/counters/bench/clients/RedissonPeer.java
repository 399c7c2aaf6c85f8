package io.counters.bench.clients;

import io.counters.bench.load.Client;
import java.util.Optional;
import org.redisson.Redisson;
import org.redisson.api.RAtomicLong;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** Redisson's {@code RAtomicLong}, with the default settings. */
public final class RedissonPeer implements Client {
    private final RedissonClient client;
    private final boolean offersAsync;

    private RedissonPeer(String uri, boolean offersAsync) {
        this.offersAsync = offersAsync;
        var config = new Config();
        config.useSingleServer().setAddress(uri);
        client = Redisson.create(config);
    }

    /** Returns a client that makes blocking calls in every shape. */
    public static RedissonPeer blocking(String uri) {
        return new RedissonPeer(uri, false);
    }

    /** Returns a client that makes asynchronous calls in the shape that has them. */
    public static RedissonPeer asynchronous(String uri) {
        return new RedissonPeer(uri, true);
    }

    @Override
    public Counter counter(String name) {
        RAtomicLong counter = client.getAtomicLong(name);
        return new Counter(
                counter::incrementAndGet,
                counter::get,
                offersAsync
                        ? Optional.of(() -> counter.incrementAndGetAsync().toCompletableFuture())
                        : Optional.empty());
    }

    @Override
    public void close() {
        client.shutdown();
    }
}
