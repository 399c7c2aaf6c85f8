package io.counters.aerospike;

import com.aerospike.client.Host;
import com.aerospike.client.policy.AuthMode;
import com.aerospike.client.policy.ClientPolicy;
import io.counters.spi.Store;
import io.counters.spi.StoreProvider;
import io.counters.spi.StoreUri;
import java.util.List;
import java.util.Set;

/** Opens {@code aerospike://HOST[:PORT][,...]/NAMESPACE}. It is public only for {@link java.util.ServiceLoader}. */
public final class AerospikeStoreProvider implements StoreProvider {
    /** Creates the provider. */
    public AerospikeStoreProvider() {}

    @Override
    public String scheme() {
        return AerospikeStore.SCHEME;
    }

    @Override
    public Set<String> options() {
        return Set.of("set", "user", "password", "tls", "tls-ca", "tls-cert", "tls-key", "tls-name");
    }

    @Override
    public Store open(StoreUri uri) {
        if (uri.segments().size() != 1) {
            throw new IllegalArgumentException("The path of an aerospike URI is one Aerospike namespace, as in"
                    + " aerospike://127.0.0.1:3000/NAMESPACE; to choose a set, add ?set=NAME");
        }
        Layout layout = new Layout(uri.segments().get(0), uri.option("set").orElse(Layout.DEFAULT_SET));
        List<Host> seeds = uri.hosts(3000).stream()
                .map(host ->
                        new Host(host.getHostString(), uri.option("tls-name").orElse(null), host.getPort()))
                .toList();
        Connector connector = new Connector(policy(uri), seeds);
        return new AerospikeStore(new Requests(connector::client), layout, seeds, connector::close);
    }

    private static ClientPolicy policy(StoreUri uri) {
        if (uri.option("user").isPresent() != uri.option("password").isPresent()) {
            throw new IllegalArgumentException("The options user and password go together; give both or neither");
        }
        ClientPolicy policy = new ClientPolicy();
        policy.user = uri.option("user").orElse(null);
        policy.password = uri.option("password").orElse(null);
        policy.tlsPolicy = Tls.policy(uri).orElse(null);
        if (policy.user == null && uri.option("tls-cert").isPresent()) {
            policy.authMode = AuthMode.PKI;
        }
        // The breaker counts KEY_BUSY against the whole node, so one hot key would shut out all others.
        policy.maxErrorRate = 0;
        // The pool fails rather than waits, and its default is below the number of core's threads.
        policy.maxConnsPerNode = 300;
        return policy;
    }
}
