package io.counters.bench.clients;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.AerospikeException;
import com.aerospike.client.Bin;
import com.aerospike.client.Host;
import com.aerospike.client.Key;
import com.aerospike.client.Operation;
import com.aerospike.client.ResultCode;
import com.aerospike.client.policy.ClientPolicy;
import io.counters.bench.load.Client;
import io.counters.spi.StoreUri;

/** The client's add and get, in one {@code operate}, sent again if the key is busy. */
final class PlainAerospike implements Client {
    private static final String BIN = "value";
    private static final Operation[] ADD_AND_GET = {Operation.add(new Bin(BIN, 1)), Operation.get(BIN)};

    private final AerospikeClient client;
    private final String namespace;

    PlainAerospike(StoreUri uri) {
        var policy = new ClientPolicy();
        // Or replies that the key is busy would make the client refuse the whole node.
        policy.maxErrorRate = 0;
        client = new AerospikeClient(policy, Host.parseHosts(uri.authority(), 3000));
        namespace = uri.segments().get(0);
    }

    @Override
    public Counter counter(String name) {
        var key = new Key(namespace, "plain", name);
        return new Counter(() -> add(key), () -> client.get(null, key).getLong(BIN));
    }

    private long add(Key key) {
        while (true) {
            try {
                return client.operate(null, key, ADD_AND_GET).getLong(BIN);
            } catch (AerospikeException e) {
                if (e.getResultCode() != ResultCode.KEY_BUSY) {
                    throw e;
                }
            }
        }
    }

    @Override
    public void close() {
        client.close();
    }
}
