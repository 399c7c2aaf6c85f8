package io.counters.aerospike;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.AerospikeException;
import com.aerospike.client.Host;
import com.aerospike.client.IAerospikeClient;
import com.aerospike.client.Info;
import com.aerospike.client.cluster.Connection;
import com.aerospike.client.policy.ClientPolicy;
import io.counters.StoreRejectedException;
import io.counters.spi.Deadline;
import io.counters.support.DaemonThreads;
import io.counters.support.Deadlines;
import io.counters.support.LazyConnection;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/**
 * Makes the store's own client at the first request. The client's constructor connects, and takes no deadline, so it
 * runs on a thread of its own. Once made, the client follows the cluster and reconnects by itself.
 */
final class Connector {
    private final ClientPolicy policy;
    private final List<Host> seeds;
    private final LazyConnection<IAerospikeClient> connection = new LazyConnection<>(
            () -> CompletableFuture.supplyAsync(this::newClient, new DaemonThreads("counters-aerospike-connect")),
            IAerospikeClient::close);

    Connector(ClientPolicy policy, List<Host> seeds) {
        this.policy = policy;
        this.seeds = seeds;
    }

    IAerospikeClient client(Deadline deadline) {
        try {
            return Deadlines.await(connection.attempt(), deadline, "Aerospike's seed node", false);
        } catch (StoreRejectedException closed) {
            // Closed in mid-call, which may have written. It is the next call that is rejected.
            throw new AerospikeException("the store was closed", closed);
        } catch (ExecutionException e) {
            throw Failures.ofConnecting(e);
        }
    }

    /** The client wants a certificate to spell a host's name exactly as it was typed, which DNS does not. */
    private IAerospikeClient newClient() {
        try {
            return newClient(seeds);
        } catch (AerospikeException e) {
            if (Failures.isWrongTlsName(e)) {
                return newClient(seeds.stream().map(Connector::withPlainTlsName).toList());
            }
            throw e;
        }
    }

    private static Host withPlainTlsName(Host seed) {
        String plain = seed.name.toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
        return new Host(seed.name, Objects.requireNonNullElse(seed.tlsName, plain), seed.port);
    }

    private IAerospikeClient newClient(List<Host> hosts) {
        try {
            return new AerospikeClient(policy, hosts.toArray(Host[]::new));
        } catch (AerospikeException e) {
            if (Failures.isSeedDown(e, hosts)) {
                ClientPolicy lenient = new ClientPolicy(policy);
                lenient.failIfNotConnected = false;
                return new AerospikeClient(lenient, hosts.toArray(Host[]::new));
            }
            // The client reports a failed handshake as it does a closed port. A bare connection keeps the cause.
            if (policy.tlsPolicy != null) {
                Host seed = hosts.get(0);
                InetSocketAddress address = new InetSocketAddress(seed.name, seed.port);
                String name = Objects.requireNonNullElse(seed.tlsName, seed.name);
                try (Connection probe = new Connection(policy.tlsPolicy, name, address, policy.timeout)) {
                    // Under TLS 1.3 the server's refusal comes in place of its first reply.
                    Info.request(probe, "node");
                } catch (AerospikeException handshake) {
                    e.initCause(handshake);
                }
            }
            throw e;
        }
    }

    /** Waits for an attempt that is under way, which the client's own timeouts end, so that nothing outlives this. */
    void close() {
        connection.close().join();
    }
}
