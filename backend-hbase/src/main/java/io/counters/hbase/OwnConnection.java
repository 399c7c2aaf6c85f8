package io.counters.hbase;

import io.counters.StoreRejectedException;
import io.counters.support.Causes;
import io.counters.support.DaemonThreads;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.io.crypto.tls.X509Util;
import org.apache.hadoop.hbase.ipc.NettyRpcClientConfigHelper;

/** Makes the connection of a store that was given none, and rejects a configuration that cannot work. */
final class OwnConnection {
    static final int BACKGROUND_TIMEOUT_MILLIS = 10_000;

    private OwnConnection() {}

    static CompletableFuture<AsyncConnection> open(Supplier<Configuration> configuration) {
        // On a thread of its own, since reading the configuration and logging in block with no deadline.
        return CompletableFuture.completedFuture(configuration)
                .thenComposeAsync(source -> connect(source.get()), new DaemonThreads("counters-hbase-connect"))
                .exceptionallyCompose(e -> CompletableFuture.failedFuture(
                        isMisconfigured(e) ? Failures.rejected(e, Failures.CHECK_CONFIGURATION) : e));
    }

    private static boolean isMisconfigured(Throwable failure) {
        return Stream.of(ClassNotFoundException.class, NumberFormatException.class, XMLStreamException.class)
                        .anyMatch(type -> Causes.has(failure, type))
                && !Causes.has(failure, StoreRejectedException.class);
    }

    private static CompletableFuture<AsyncConnection> connect(Configuration configuration) {
        // Connecting and locating regions go on behind a request's back, by default for many minutes.
        configuration.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 2);
        configuration.setInt(HConstants.HBASE_RPC_TIMEOUT_KEY, BACKGROUND_TIMEOUT_MILLIS);
        configuration.setInt(HConstants.HBASE_CLIENT_SCANNER_TIMEOUT_PERIOD, BACKGROUND_TIMEOUT_MILLIS);
        configuration.setInt(HConstants.ZK_SESSION_TIMEOUT, 4_000);
        configuration.setInt("zookeeper.recovery.retry", 0);
        // The shared event loop would outlive close().
        NettyRpcClientConfigHelper.createEventLoopPerClient(configuration);
        if (configuration.getBoolean(X509Util.HBASE_CLIENT_NETTY_TLS_ENABLED, false)) {
            checkTlsFiles(configuration);
        }
        try {
            return ConnectionFactory.createAsyncConnection(configuration);
        } catch (UnsupportedOperationException | LinkageError e) {
            throw new StoreRejectedException(
                    "this HBase client does not run here (" + e + "); from Java 24 on, replace hbase-shaded-client"
                            + " with hbase-client, hadoop-common 3.4.3 and hadoop-auth 3.4.3",
                    e);
        }
    }

    // HBase's client only logs such a fault, and tells its caller that a channel is closed.
    private static void checkTlsFiles(Configuration configuration) {
        try {
            X509Util.createSslContextForClient(configuration);
        } catch (Exception e) {
            throw Failures.rejected(e, "check the key store and trust store that hbase.rpc.tls.* name");
        }
    }
}
