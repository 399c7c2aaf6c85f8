package io.counters.redis;

import io.counters.StoreRejectedException;
import io.counters.spi.Deadline;
import io.counters.support.Causes;
import java.lang.reflect.Field;
import java.util.List;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.providers.ClusterConnectionProvider;
import redis.clients.jedis.providers.ConnectionProvider;
import redis.clients.jedis.providers.PooledConnectionProvider;
import redis.clients.jedis.providers.SentineledConnectionProvider;

/**
 * Takes connections from the pools of the application's client. The client's own methods would not do: they send a
 * command again after a lost reply, when a refusal of the second copy says nothing of the first.
 */
final class BorrowedConnections implements Connections {
    /** Stands for whichever server a client talks to that is not a Cluster's. */
    static final HostAndPort ONLY_NODE = new HostAndPort("", 0);

    private final ConnectionProvider provider;

    BorrowedConnections(UnifiedJedis client) {
        Object found;
        try {
            // This protected field is the one way to a connection that all clients and versions have in common.
            Field field = UnifiedJedis.class.getDeclaredField("provider");
            field.setAccessible(true);
            found = field.get(client);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("This version of Jedis cannot lend its connections; use a URI", e);
        }
        // The others lend one connection to all, or each time one to any of several servers with different data.
        if (!(found instanceof PooledConnectionProvider
                || found instanceof ClusterConnectionProvider
                || found instanceof SentineledConnectionProvider)) {
            throw new IllegalArgumentException(
                    "The Jedis client must have Jedis's own pool for one server, a Cluster or Sentinel; or use a URI");
        }
        provider = (ConnectionProvider) found;
    }

    /** Returns the nodes that the client knows. A Cluster's client forgets them when it is closed. */
    List<HostAndPort> nodes() {
        return provider instanceof ClusterConnectionProvider cluster
                ? cluster.getNodes().keySet().stream().map(HostAndPort::from).toList()
                : List.of(ONLY_NODE);
    }

    @Override
    public Connection take(HostAndPort node, Deadline deadline) {
        if (!(provider instanceof ClusterConnectionProvider) && !node.equals(ONLY_NODE)) {
            throw new StoreRejectedException("the server is a node of a Cluster; give the store a Cluster's client");
        }
        // A client also closes a pool in order to replace it, so one closed pool proves nothing.
        for (int attempt = 0; attempt < 2 && !nodes().isEmpty(); attempt++) {
            try {
                return provider instanceof ClusterConnectionProvider cluster
                        ? cluster.getConnection(node)
                        : provider.getConnection();
            } catch (JedisException e) {
                if (!"Pool not open".equals(Causes.root(e).getMessage())) {
                    throw e;
                }
            }
        }
        throw new StoreRejectedException("the application's Jedis client is closed");
    }
}
