package io.counters.bench.clients;

import io.counters.bench.load.Client;
import org.apache.curator.RetryPolicy;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.recipes.atomic.AtomicValue;
import org.apache.curator.framework.recipes.atomic.DistributedAtomicLong;
import org.apache.curator.retry.BoundedExponentialBackoffRetry;

/** Curator's optimistic {@code DistributedAtomicLong}, called again whenever it gives up. */
public final class CuratorPeer implements Client {
    private static final RetryPolicy RETRY = new BoundedExponentialBackoffRetry(10, 250, 10);

    private final CuratorFramework client;

    public CuratorPeer(String address) {
        client = CuratorFrameworkFactory.newClient(address, RETRY);
        client.start();
    }

    @Override
    public Counter counter(String name) {
        var counter = new DistributedAtomicLong(client, "/" + name, RETRY);
        return new Counter(() -> increment(counter), () -> counter.get().postValue());
    }

    private static long increment(DistributedAtomicLong counter) throws Exception {
        while (true) {
            AtomicValue<Long> result = counter.increment();
            if (result.succeeded()) {
                return result.postValue();
            }
        }
    }

    @Override
    public void close() {
        client.close();
    }
}
