package io.counters.servers;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One server for many tests, started by the first that asks for it. If it cannot start, every test
 * that asks is skipped, or fails, for the same reason. Thread-safe.
 *
 * @param <S> the kind of server
 */
public final class SharedServer<S extends Server> implements AutoCloseable {
    private final Supplier<S> start;
    private @Nullable S server;
    private @Nullable RuntimeException failure;

    private SharedServer(Supplier<S> start) {
        this.start = start;
    }

    /** Starts nothing yet. For example {@code SharedServer.of(EtcdCluster::start)}. */
    public static <S extends Server> SharedServer<S> of(Supplier<S> start) {
        return new SharedServer<>(start);
    }

    /** Returns the running server. Call it in each test, so that a skip is reported for each. */
    public synchronized S get() {
        if (failure != null) {
            throw failure;
        }
        if (server == null) {
            try {
                server = start.get();
            } catch (RuntimeException e) {
                failure = e;
                throw e;
            }
        }
        return server;
    }

    /** Stops the server before the JVM ends. A later {@link #get} starts a new one. */
    @Override
    public synchronized void close() {
        if (server != null) {
            server.close();
            server = null;
        }
    }
}
