package io.counters.hbase;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.spi.Deadline;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.ipc.NettyRpcClientConfigHelper;
import org.jspecify.annotations.Nullable;

/** Connects and prepares the table when first needed, then sends each request once, within its deadline. */
final class Connector implements AutoCloseable {
    private static final int BACKGROUND_TIMEOUT_MILLIS = 10_000;

    private final Supplier<CompletableFuture<AsyncConnection>> connect;
    private final boolean owned;
    private final Schema schema;
    private @Nullable CompletableFuture<AsyncConnection> connected;
    private volatile @Nullable CompletableFuture<AsyncConnection> prepared;
    private volatile boolean closed;

    private Connector(Supplier<CompletableFuture<AsyncConnection>> connect, boolean owned, Schema schema) {
        this.connect = connect;
        this.owned = owned;
        this.schema = schema;
    }

    static Connector borrowing(AsyncConnection connection, Schema schema) {
        return new Connector(() -> CompletableFuture.completedFuture(connection), false, schema);
    }

    static Connector owning(Supplier<Configuration> configuration, Schema schema) {
        // On a thread of its own, since reading the configuration and logging in block with no deadline.
        return new Connector(
                () -> CompletableFuture.completedFuture(configuration)
                        .thenComposeAsync(source -> connect(source.get()), Connector::startThread),
                true,
                schema);
    }

    private static void startThread(Runnable task) {
        Thread thread = new Thread(task, "counters-hbase-connect");
        thread.setDaemon(true);
        thread.start();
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
        try {
            return ConnectionFactory.createAsyncConnection(configuration);
        } catch (UnsupportedOperationException | LinkageError e) {
            throw new StoreRejectedException(
                    "this HBase client does not run here (" + e + "); from Java 24 on, replace hbase-shaded-client"
                            + " with hbase-client, hadoop-common 3.4.3 and hadoop-auth 3.4.3",
                    e);
        }
    }

    <T> T read(Deadline deadline, Function<AsyncTable<?>, CompletableFuture<T>> request) {
        return await(request.apply(table(deadline)), deadline, false);
    }

    <T> T write(Deadline deadline, Function<AsyncTable<?>, CompletableFuture<T>> request) {
        return await(request.apply(table(deadline)), deadline, true);
    }

    private AsyncTable<?> table(Deadline deadline) {
        CompletableFuture<AsyncConnection> known = prepared;
        if (known == null || known.isCompletedExceptionally() || closed) {
            known = prepare();
        }
        AsyncConnection connection = await(known, deadline, false);
        if (deadline.hasPassed()) {
            throw Failures.sort(new TimeoutException(), false);
        }
        long millis = deadline.remainingMillis();
        // These override the connection's settings, so an application's own retries never resend a write.
        return connection
                .getTableBuilder(schema.table())
                .setMaxAttempts(1)
                .setOperationTimeout(millis, MILLISECONDS)
                .setScanTimeout(millis, MILLISECONDS)
                .setRpcTimeout(millis, MILLISECONDS)
                .setReadRpcTimeout(millis, MILLISECONDS)
                .setWriteRpcTimeout(millis, MILLISECONDS)
                .build();
    }

    private synchronized CompletableFuture<AsyncConnection> prepare() {
        if (closed) {
            throw new StoreUnavailableException("the store is closed");
        }
        if (connected == null || connected.isCompletedExceptionally()) {
            connected = connect.get();
        }
        CompletableFuture<AsyncConnection> attempt = prepared;
        if (attempt == null || attempt.isCompletedExceptionally()) {
            attempt = connected.thenCompose(connection -> schema.ensure(connection
                            .getAdminBuilder()
                            .setMaxAttempts(2)
                            .setRpcTimeout(BACKGROUND_TIMEOUT_MILLIS, MILLISECONDS)
                            .build())
                    .thenApply(checked -> connection));
            prepared = attempt;
        }
        return attempt;
    }

    private <T> T await(CompletableFuture<T> reply, Deadline deadline, boolean write) {
        try {
            // Rounded up, so that a caller who is told of a timeout finds its deadline passed.
            return reply.get(deadline.remainingMillis() + 1, MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Failures.sort(e, write);
        } catch (ExecutionException | TimeoutException e) {
            if (Failures.has(e, TableNotFoundException.class)) {
                prepared = null;
            }
            throw Failures.sort(e, write);
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // An attempt that fails has closed what it opened.
    public synchronized void close() {
        if (owned && !closed && connected != null) {
            connected.thenAccept(Connector::disconnect);
        }
        closed = true;
    }

    private static void disconnect(AsyncConnection connection) {
        try {
            connection.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
