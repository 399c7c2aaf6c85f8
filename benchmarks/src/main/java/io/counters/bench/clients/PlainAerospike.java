package io.counters.bench.clients;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.Bin;
import com.aerospike.client.Host;
import com.aerospike.client.Key;
import com.aerospike.client.Operation;
import com.aerospike.client.policy.ClientPolicy;
import io.counters.bench.load.Client;
import io.counters.spi.StoreUri;

/** The client's add and get, in one {@code operate}. */
public final class PlainAerospike implements Client {
    private static final String BIN = "value";
    private static final Operation[] ADD_AND_GET = {Operation.add(new Bin(BIN, 1)), Operation.get(BIN)};

    private final AerospikeClient client;
    private final String namespace;

    public PlainAerospike(StoreUri uri) {
        client = new AerospikeClient(new ClientPolicy(), Host.parseHosts(uri.authority(), 3000));
        namespace = uri.segments().get(0);
    }

    @Override
    public Counter counter(String name) {
        var key = new Key(namespace, "plain", name);
        return new Counter(
                () -> client.operate(null, key, ADD_AND_GET).getLong(BIN),
                () -> client.get(null, key).getLong(BIN));
    }

    @Override
    public void close() {
        client.close();
    }
}
