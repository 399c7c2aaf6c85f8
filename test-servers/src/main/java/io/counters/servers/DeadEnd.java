package io.counters.servers;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** A loopback port with no server behind it, which nothing else can take until it is closed. */
public final class DeadEnd implements AutoCloseable {
    private final Closeable socket;
    private final int port;

    private DeadEnd(Closeable socket, int port) {
        this.socket = socket;
        this.port = port;
    }

    /** Reserves a port that refuses connections. */
    public static DeadEnd closedPort() {
        try {
            var socket = new Socket();
            socket.bind(new InetSocketAddress(Loopback.HOST, 0));
            return new DeadEnd(socket, socket.getLocalPort());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Opens a port that takes connections and never answers. */
    public static DeadEnd silentSocket() {
        try {
            ServerSocket socket = Loopback.listen(0);
            return new DeadEnd(socket, socket.getLocalPort());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the port. */
    public int port() {
        return port;
    }

    /** Returns {@code HOST:PORT}. */
    public String address() {
        return Loopback.address(port);
    }

    @Override
    public void close() {
        ProxyConnection.closeQuietly(socket);
    }
}
