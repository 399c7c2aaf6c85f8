package io.counters.redis;

import io.counters.StoreRejectedException;
import io.counters.spi.Deadline;
import io.counters.support.Deadlines;
import io.counters.support.StoreFailures;
import io.counters.support.TlsOptions;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisDataException;

/** The connections of a URI. Jedis's pools are not used, since they cannot connect by a caller's deadline. */
final class OwnConnections implements Connections {
    /** Servers and firewalls drop idle connections, which a write would only find out by losing its reply. */
    private static final long LONGEST_IDLE = TimeUnit.SECONDS.toNanos(50);

    private final Optional<TlsOptions> tls;
    private final List<String> login;
    private final int database;
    private final Map<HostAndPort, Deque<Pooled>> idle = new ConcurrentHashMap<>();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    /** {@code login} has the arguments of {@code AUTH}, or is empty. */
    OwnConnections(Optional<TlsOptions> tls, List<String> login, int database) {
        this.tls = tls;
        this.login = login;
        this.database = database;
    }

    @Override
    public Optional<Connection> takeAtOnce(HostAndPort node, Deadline deadline) {
        return takeIdle(node).map(connection -> {
            connection.socket.deadline = deadline;
            return connection;
        });
    }

    private Optional<Pooled> takeIdle(HostAndPort node) {
        Deque<Pooled> waiting = idleAt(node);
        for (Pooled oldest = waiting.peekLast();
                oldest != null && System.nanoTime() - oldest.idleSince > LONGEST_IDLE;
                oldest = waiting.peekLast()) {
            if (waiting.removeLastOccurrence(oldest)) {
                end(oldest.socket);
            }
        }
        return Optional.ofNullable(waiting.pollFirst());
    }

    @Override
    public Connection take(HostAndPort node, Deadline deadline) {
        return takeIdle(node).orElseGet(() -> connect(node, deadline));
    }

    private Pooled connect(HostAndPort node, Deadline deadline) {
        TimedSocket socket = new TimedSocket();
        sockets.add(socket);
        try {
            if (closed) {
                throw StoreFailures.closed();
            }
            socket.setTcpNoDelay(true);
            socket.connect(new InetSocketAddress(node.getHost(), node.getPort()), Deadlines.timeoutMillis(deadline));
            socket.setSoTimeout(Deadlines.timeoutMillis(deadline));
            Pooled connection = new Pooled(node, socket, tls.isEmpty() ? socket : secured(socket, node, tls.get()));
            logIn(connection);
            return connection;
        } catch (IOException e) {
            end(socket);
            throw new UncheckedIOException(e);
        } catch (RuntimeException e) {
            end(socket);
            throw e;
        }
    }

    private static Socket secured(Socket socket, HostAndPort node, TlsOptions tls) throws IOException {
        try {
            var secured = (SSLSocket)
                    tls.sslContext().getSocketFactory().createSocket(socket, node.getHost(), node.getPort(), true);
            SSLParameters parameters = secured.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            secured.setSSLParameters(parameters);
            secured.startHandshake();
            return secured;
        } catch (IllegalArgumentException e) {
            throw new StoreRejectedException(String.valueOf(e.getMessage()), e);
        }
    }

    /** It always makes a round trip, so that a server that is frozen or wants a password is sent no write. */
    private void logIn(Connection connection) {
        connection.sendCommand(login.isEmpty() ? Command.PING : Command.AUTH, login.toArray(String[]::new));
        try {
            connection.getOne();
        } catch (JedisDataException e) {
            // A server that does not know a command repeats its arguments.
            throw String.valueOf(e.getMessage()).contains("unknown command")
                    ? new JedisDataException("ERR unknown command, in place of a login")
                    : e;
        }
        if (database != 0) {
            connection.select(database);
        }
    }

    @Override
    public void endIdle(HostAndPort node) {
        Stream.generate(idleAt(node)::pollFirst).takeWhile(Objects::nonNull).forEach(each -> end(each.socket));
    }

    @Override
    public void close() {
        closed = true;
        sockets.forEach(this::end);
        idle.clear();
    }

    private Deque<Pooled> idleAt(HostAndPort node) {
        return idle.computeIfAbsent(node, first -> new ConcurrentLinkedDeque<>());
    }

    /** Takes the plain socket, since closing one of TLS can block. */
    private void end(Socket socket) {
        sockets.remove(socket);
        try {
            socket.close();
        } catch (IOException ignored) {
            // It is as closed as it can be.
        }
    }

    /** A socket's timeout starts anew with each read, so a reply that comes in pieces could take any time. */
    private static final class TimedSocket extends Socket {
        private volatile @Nullable Deadline deadline;

        @Override
        public InputStream getInputStream() throws IOException {
            return new FilterInputStream(super.getInputStream()) {
                @Override
                public int read(byte[] bytes, int offset, int length) throws IOException {
                    Deadline end = deadline;
                    if (end != null) {
                        setSoTimeout(Deadlines.timeoutMillis(end));
                    }
                    return in.read(bytes, offset, length);
                }
            };
        }
    }

    private final class Pooled extends Connection {
        private final HostAndPort node;
        private final TimedSocket socket;
        private volatile long idleSince;

        Pooled(HostAndPort node, TimedSocket socket, Socket carrier) {
            super(() -> carrier);
            this.node = node;
            this.socket = socket;
        }

        @Override
        public void close() {
            if (isBroken()) {
                end(socket);
            } else {
                socket.deadline = null;
                idleSince = System.nanoTime();
                idleAt(node).addFirst(this);
            }
        }
    }
}
