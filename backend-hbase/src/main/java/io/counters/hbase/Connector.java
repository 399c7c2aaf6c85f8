package io.counters.hbase;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.counters.StoreRejectedException;
import io.counters.spi.Deadline;
import io.counters.support.Causes;
import io.counters.support.Deadlines;
import io.counters.support.LazyConnection;
import io.counters.support.StoreFailures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.AsyncTable;

/** Connects and prepares the table when first needed, then sends each request once, within its deadline. */
final class Connector implements AutoCloseable {
    private final boolean owned;
    private final Schema schema;
    private final LazyConnection<AsyncConnection> connected;
    private final LazyConnection<AsyncConnection> prepared;

    private Connector(Supplier<CompletableFuture<AsyncConnection>> connect, boolean owned, Schema schema) {
        this.owned = owned;
        this.schema = schema;
        this.connected = new LazyConnection<>(connect, this::disconnect);
        this.prepared = new LazyConnection<>(() -> connected.attempt().thenCompose(this::ensureSchema), same -> {});
    }

    static Connector borrowing(AsyncConnection connection, Schema schema) {
        return new Connector(() -> CompletableFuture.completedFuture(connection), false, schema);
    }

    static Connector owning(Supplier<Configuration> configuration, Schema schema) {
        return new Connector(() -> OwnConnection.open(configuration), true, schema);
    }

    <T> T read(Deadline deadline, Function<AsyncTable<?>, CompletableFuture<T>> request) {
        AsyncTable<?> table = table(deadline);
        return await(send(() -> request.apply(table)), deadline, false);
    }

    <T> T write(Deadline deadline, Function<AsyncTable<?>, CompletableFuture<T>> request) {
        AsyncTable<?> table = table(deadline);
        return await(send(() -> request.apply(table)), deadline, true);
    }

    static <F> F send(Supplier<F> request) {
        try {
            return request.get();
        } catch (IllegalArgumentException invalid) {
            // The client checks a request against its own limits before it sends anything.
            throw Failures.rejected(invalid, Failures.CHECK_CONFIGURATION);
        }
    }

    /** Returns a table that sends a request once, and gives it up at the deadline. */
    AsyncTable<?> table(Deadline deadline) {
        AsyncConnection connection = await(prepared.attempt(), deadline, false);
        requireOpen(connection);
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

    private CompletableFuture<AsyncConnection> ensureSchema(AsyncConnection connection) {
        requireOpen(connection);
        // A second attempt would only say that the server failed a moment ago, and lose the cause.
        AsyncAdmin admin = connection
                .getAdminBuilder()
                .setMaxAttempts(1)
                .setRpcTimeout(OwnConnection.BACKGROUND_TIMEOUT_MILLIS, MILLISECONDS)
                .build();
        return schema.ensure(admin).thenApply(checked -> connection);
    }

    private void requireOpen(AsyncConnection connection) {
        if (connection.isClosed()) {
            throw owned
                    ? StoreFailures.closed()
                    : new StoreRejectedException("the application's connection is closed; close it after the store");
        }
    }

    <T> T await(CompletableFuture<T> reply, Deadline deadline, boolean write) {
        try {
            return Deadlines.await(reply, deadline, Failures.SERVERS, write);
        } catch (ExecutionException e) {
            if (Causes.has(e, TableNotFoundException.class)) {
                prepared.forget();
            }
            throw Failures.sort(e, write);
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // An attempt to connect is not waited for.
    public void close() {
        prepared.close();
        connected.close();
    }

    private void disconnect(AsyncConnection connection) {
        try {
            if (owned) {
                connection.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
