package io.counters.aerospike;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.AerospikeException;
import com.aerospike.client.Host;
import com.aerospike.client.IAerospikeClient;
import com.aerospike.client.cluster.Connection;
import com.aerospike.client.policy.ClientPolicy;
import io.counters.StoreUnavailableException;
import io.counters.spi.Deadline;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Makes the store's own client at the first request. The client's constructor connects, and takes no deadline, so it
 * runs on a thread of its own. Once made, the client follows the cluster and reconnects by itself.
 */
final class Connector {
    private final ClientPolicy policy;
    private final List<Host> seeds;
    private volatile @Nullable CompletableFuture<IAerospikeClient> attempt;
    private volatile boolean closed;

    Connector(ClientPolicy policy, List<Host> seeds) {
        this.policy = policy;
        this.seeds = seeds;
    }

    IAerospikeClient client(Deadline deadline) {
        CompletableFuture<IAerospikeClient> current = attempt;
        if (current == null || current.isCompletedExceptionally() || closed) {
            current = connect();
        }
        try {
            return current.get(deadline.remainingMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw Failures.ofConnecting(e);
        } catch (TimeoutException e) {
            throw new StoreUnavailableException("timed out while connecting", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreUnavailableException("interrupted while connecting", e);
        }
    }

    private synchronized CompletableFuture<IAerospikeClient> connect() {
        if (closed) {
            throw new StoreUnavailableException("the store is closed");
        }
        CompletableFuture<IAerospikeClient> current = attempt;
        if (current == null || current.isCompletedExceptionally()) {
            current = CompletableFuture.supplyAsync(this::newClient, task -> {
                Thread thread = new Thread(task, "counters-aerospike-connect");
                thread.setDaemon(true);
                thread.start();
            });
            attempt = current;
        }
        return current;
    }

    private IAerospikeClient newClient() {
        try {
            return new AerospikeClient(policy, seeds.toArray(Host[]::new));
        } catch (AerospikeException e) {
            // The client reports an untrusted certificate as it does a closed port. A bare handshake keeps the cause.
            if (policy.tlsPolicy != null) {
                Host seed = seeds.get(0);
                InetSocketAddress address = new InetSocketAddress(seed.name, seed.port);
                String name = Objects.requireNonNullElse(seed.tlsName, seed.name);
                try {
                    new Connection(policy.tlsPolicy, name, address, policy.timeout).close();
                } catch (AerospikeException handshake) {
                    e.initCause(handshake);
                }
            }
            throw e;
        }
    }

    /** Waits for an attempt that is under way, which the client's own timeouts end, so that nothing outlives this. */
    synchronized void close() {
        closed = true;
        if (attempt != null) {
            attempt.thenAccept(IAerospikeClient::close)
                    .exceptionally(neverConnected -> null)
                    .join();
        }
    }
}
