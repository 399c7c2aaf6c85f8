package io.counters.servers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** One client's connection through a proxy. */
final class ProxyConnection {
    private static final int BUFFER_BYTES = 64 * 1024;
    private static final int LINGER_MILLIS = 1_000;

    /** Bytes from the server and when to pass them on. */
    @SuppressWarnings("ArrayRecordComponent") // Chunks are never compared or shared.
    private record Chunk(byte[] bytes, long dueNanos) {
        static final Chunk END = new Chunk(new byte[0], 0);
    }

    private final Socket client;
    private final Socket server = new Socket();
    private final Faults faults;
    // Delayed replies wait here, so that a delay does not hold up the replies behind them.
    private final BlockingQueue<Chunk> replies = new LinkedBlockingQueue<>();
    private final AtomicBoolean replyExpected = new AtomicBoolean();
    private volatile boolean doomed;
    private volatile boolean dropped;
    private volatile boolean lostBytes;

    ProxyConnection(Socket client, Faults faults) {
        this.client = client;
        this.faults = faults;
    }

    /** Relays in both directions, and returns when the client's side is closed. */
    void run(InetSocketAddress target) {
        try {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            server.connect(target);
            daemon(this::readReplies);
            daemon(this::writeReplies);
            relayRequests();
        } catch (IOException | InterruptedException ended) {
            // Either side may hang up at any time.
        } finally {
            closeQuietly(client);
            lingerThenClose();
        }
    }

    boolean isOpen() {
        return !client.isClosed();
    }

    boolean hasLostBytes() {
        return lostBytes;
    }

    void cut() {
        closeQuietly(client);
        closeQuietly(server);
    }

    private void relayRequests() throws IOException, InterruptedException {
        byte[] buffer = new byte[BUFFER_BYTES];
        for (int n; (n = client.getInputStream().read(buffer)) > 0; ) {
            faults.awaitRequestRelease();
            if (!swallows()) {
                if (faults.dooms(new String(buffer, 0, n, ISO_8859_1))) {
                    doomed = true;
                }
                replyExpected.set(true);
                server.getOutputStream().write(buffer, 0, n);
            }
        }
    }

    private void readReplies() {
        byte[] buffer = new byte[BUFFER_BYTES];
        try {
            for (int n; (n = server.getInputStream().read(buffer)) > 0; ) {
                if (dropped || swallows()) {
                    continue;
                }
                if (replyExpected.getAndSet(false) && isOpen() && faults.drops(doomed)) {
                    dropped = true;
                    replies.add(Chunk.END);
                } else {
                    long due = System.nanoTime() + faults.delay().toNanos();
                    replies.add(new Chunk(Arrays.copyOf(buffer, n), due));
                }
            }
        } catch (IOException ended) {
            // The end is passed on below, after the replies that came before it.
        }
        replies.add(Chunk.END);
    }

    private void writeReplies() {
        try {
            for (Chunk chunk = replies.take(); chunk.bytes().length > 0; chunk = replies.take()) {
                for (long left; (left = chunk.dueNanos() - System.nanoTime()) > 0; ) {
                    LockSupport.parkNanos(left);
                }
                faults.awaitReplyRelease();
                writeToClient(chunk.bytes());
            }
        } catch (IOException | InterruptedException ended) {
            // The client has gone, and nobody is left to tell.
        }
        closeQuietly(client);
    }

    private void writeToClient(byte[] bytes) throws IOException, InterruptedException {
        int sent = 0;
        while (sent < bytes.length && !faults.perByte().isZero()) {
            Thread.sleep(faults.perByte().toMillis());
            client.getOutputStream().write(bytes[sent++]);
        }
        client.getOutputStream().write(bytes, sent, bytes.length - sent);
    }

    private boolean swallows() {
        if (faults.isBlackHole()) {
            lostBytes = true;
        }
        return lostBytes;
    }

    // A gRPC server cancels a request whose connection closes, and its first bytes may be a mere
    // acknowledgement. So an unanswered request gets time to take effect.
    private void lingerThenClose() {
        try {
            if (dropped || replyExpected.get()) {
                Thread.sleep(LINGER_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        closeQuietly(server);
    }

    static Thread daemon(Runnable task) {
        var thread = new Thread(task, "faulty-proxy");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            // It is as closed as it can be.
        }
    }
}
