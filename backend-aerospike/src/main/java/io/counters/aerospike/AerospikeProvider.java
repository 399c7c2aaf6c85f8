package io.counters.aerospike;

import com.aerospike.client.Host;
import com.aerospike.client.policy.ClientPolicy;
import com.aerospike.client.policy.TlsPolicy;
import io.counters.spi.Store;
import io.counters.spi.StoreProvider;
import io.counters.spi.StoreUri;
import io.counters.support.TlsOptions;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Opens {@code aerospike://HOST[:PORT][,...]/NAMESPACE}. It is public only for {@link java.util.ServiceLoader}. */
public final class AerospikeProvider implements StoreProvider {
    /** Creates the provider. */
    public AerospikeProvider() {}

    @Override
    public String scheme() {
        return AerospikeStore.SCHEME;
    }

    @Override
    public Set<String> options() {
        return Set.of("set", "user", "password", "tls", "tls-ca", "tls-name");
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
        return new AerospikeStore(connector::client, layout, seeds, connector::close);
    }

    private static ClientPolicy policy(StoreUri uri) {
        if (uri.option("user").orElse("").isEmpty() == uri.option("password").isPresent()) {
            throw new IllegalArgumentException("The options user and password go together; give both or neither");
        }
        ClientPolicy policy = new ClientPolicy();
        policy.user = uri.option("user").orElse(null);
        policy.password = uri.option("password").orElse(null);
        boolean implied = uri.optionNames().stream().anyMatch(name -> name.startsWith("tls-"));
        if (TlsOptions.of(uri, implied).isPresent()) {
            policy.tlsPolicy = new TlsPolicy();
            policy.tlsPolicy.protocols = new String[] {"TLSv1.3", "TLSv1.2"};
            policy.tlsPolicy.context = uri.option("tls-ca")
                    .map(file -> new TlsOptions(Optional.of(file), Optional.empty(), Optional.empty()).sslContext())
                    .orElse(null);
        }
        // The breaker counts KEY_BUSY against the whole node, so one hot key would shut out all others.
        policy.maxErrorRate = 0;
        // The pool fails rather than waits, and its default is below the number of core's threads.
        policy.maxConnsPerNode = 300;
        return policy;
    }
}
