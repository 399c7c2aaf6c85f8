package io.counters.redis;

import io.counters.spi.Deadline;
import java.util.Optional;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;

/** Lends connections that are logged in. Closing one gives it back, or ends it if it is marked as broken. Thread-safe. */
interface Connections {
    /** Returns a connection. It can block past the deadline, as on a name server or the application's pool. */
    Connection take(HostAndPort node, Deadline deadline);

    /** Returns a connection if that is certain to take no time. It waits for no reply past the deadline. */
    default Optional<Connection> takeAtOnce(HostAndPort node, Deadline deadline) {
        return Optional.empty();
    }

    /** Ends the idle connections that it made to a node. */
    default void endIdle(HostAndPort node) {}

    /** Ends every connection that it made, also those in use. */
    default void close() {}
}
