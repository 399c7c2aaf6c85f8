package io.counters.bench.clients;

import io.counters.bench.load.Client;
import org.redisson.Redisson;
import org.redisson.api.RAtomicLong;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** Redisson's {@code RAtomicLong}, with the default settings. */
public final class RedissonPeer implements Client {
    private final RedissonClient client;

    public RedissonPeer(String uri) {
        var config = new Config();
        config.useSingleServer().setAddress(uri);
        client = Redisson.create(config);
    }

    @Override
    public Counter counter(String name) {
        RAtomicLong counter = client.getAtomicLong(name);
        return new Counter(counter::incrementAndGet, counter::get);
    }

    @Override
    public void close() {
        client.shutdown();
    }
}
