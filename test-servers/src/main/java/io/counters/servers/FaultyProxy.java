package io.counters.servers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A loopback TCP proxy whose faults are switched at run time, until {@link #heal}. Thread-safe.
 *
 * <p>It knows no protocol: a <em>reply</em> is the first bytes that the server sends after the
 * client sent some, so handshakes and heartbeats count too. To drop one, it cuts the client's
 * connection instead of passing it on. Its threads are daemons named {@code faulty-proxy}.
 */
public final class FaultyProxy implements AutoCloseable {
    private record Listener(ServerSocket socket, Thread thread) {}

    private final Faults faults = new Faults();
    private final Map<Integer, InetSocketAddress> routes = new LinkedHashMap<>();
    private final List<Listener> listeners = new ArrayList<>();
    private final Set<ProxyConnection> connections = ConcurrentHashMap.newKeySet();
    private boolean refusing;

    FaultyProxy() {}

    /** Starts a proxy with one port for each node of the server. */
    public static FaultyProxy to(Server server) {
        return to(server.ports());
    }

    /** Starts a proxy before a port of 127.0.0.1. */
    public static FaultyProxy to(int port) {
        return to(List.of(port));
    }

    private static FaultyProxy to(List<Integer> ports) {
        var proxy = new FaultyProxy();
        ports.forEach(p -> proxy.route(Loopback.reservePort(), new InetSocketAddress(Loopback.HOST, p)));
        return proxy;
    }

    /** Returns the port that leads to the first node. */
    public int port() {
        return ports().get(0);
    }

    /** Returns the port that leads to each node. */
    public synchronized List<Integer> ports() {
        return List.copyOf(routes.keySet());
    }

    /** Returns {@code HOST:PORT} for each node, separated by commas. */
    public String address() {
        return Loopback.addresses(ports());
    }

    /** Drops each reply with a chance of 1 in {@code n}. Its request has reached the server. */
    public void dropOneReplyIn(int n, long seed) {
        faults.dropOneReplyIn(n, seed);
    }

    /** Drops the reply to the next request whose bytes contain this text, in UTF-8. */
    public void dropNextReplyTo(String text) {
        faults.dropNextReplyTo(new String(text.getBytes(UTF_8), ISO_8859_1));
    }

    /** Keeps replies back, and delivers them at {@link #heal}. */
    public void holdReplies() {
        faults.holdReplies();
    }

    /** Keeps requests back, and delivers them at {@link #heal} even if their client has gone. */
    public void holdRequests() {
        faults.holdRequests();
    }

    /** Adds this much to every round trip. Replies wait side by side, so throughput is not capped. */
    public void delay(Duration perRoundTrip) {
        faults.delay(perRoundTrip);
    }

    /** Passes replies on a byte at a time, with this pause before each. */
    public void trickle(Duration perByte) {
        faults.trickle(perByte);
    }

    /** Accepts connections and discards all traffic. Healing cuts the connections that lost some. */
    public void blackHole() {
        faults.blackHole();
    }

    /** Cuts every connection and refuses new ones. */
    public synchronized void refuse() {
        refusing = true;
        listeners.forEach(FaultyProxy::stop);
        listeners.clear();
        cutConnections();
    }

    /** Cuts every connection, once. */
    public void cutConnections() {
        connections.forEach(ProxyConnection::cut);
    }

    /** Ends every fault, and delivers what was held. The count of dropped replies stays. */
    public synchronized void heal() {
        faults.clear();
        connections.stream().filter(ProxyConnection::hasLostBytes).forEach(ProxyConnection::cut);
        if (refusing) {
            refusing = false;
            routes.forEach(this::listen);
        }
    }

    /** Returns how many replies were dropped since the start. */
    public int droppedReplies() {
        return faults.dropped();
    }

    /** Returns on how many connections a request or a reply is being held. */
    public int held() {
        return faults.held();
    }

    /** Returns how many connections of clients are open. */
    public int openConnections() {
        return (int) connections.stream().filter(ProxyConnection::isOpen).count();
    }

    @Override
    public synchronized void close() {
        refuse();
        faults.clear();
        routes.keySet().forEach(Loopback::releasePort);
        routes.clear();
    }

    synchronized void route(int port, InetSocketAddress target) {
        if (!refusing) {
            listen(port, target);
        }
        routes.put(port, target);
    }

    private void listen(int port, InetSocketAddress target) {
        try {
            ServerSocket socket = Loopback.listen(port);
            listeners.add(new Listener(socket, ProxyConnection.daemon(() -> accept(socket, target))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void accept(ServerSocket socket, InetSocketAddress target) {
        try {
            while (true) {
                var connection = new ProxyConnection(socket.accept(), faults);
                connections.add(connection);
                ProxyConnection.daemon(() -> {
                    connection.run(target);
                    connections.remove(connection);
                });
            }
        } catch (IOException closed) {
            // refuse() closes the socket to end this loop.
        }
    }

    // The port stays open until the thread has left accept().
    private static void stop(Listener listener) {
        ProxyConnection.closeQuietly(listener.socket());
        try {
            listener.thread().join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
