package io.counters.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.ConnectException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FaultyProxyTest {
    private static final int CUT = -1;

    private final AtomicInteger received = new AtomicInteger();
    private ServerSocket echo;
    private FaultyProxy proxy;

    @BeforeEach
    void start() throws IOException {
        echo = Loopback.listen(0);
        ProxyConnection.daemon(this::echoOnNextConnection);
        proxy = FaultyProxy.to(echo.getLocalPort());
    }

    @AfterEach
    void stop() throws IOException {
        proxy.close();
        echo.close();
    }

    @Test
    void onlyTheReplyToTheNamedRequestIsDropped() throws IOException {
        proxy.dropNextReplyTo("b");

        assertThat(ask('a')).isEqualTo('a');
        assertThat(ask('b')).isEqualTo(CUT);
        assertThat(ask('b')).isEqualTo('b');
        assertThat(received).hasValue(3);
        assertThat(proxy.droppedReplies()).isOne();
    }

    @Test
    void someRepliesAreDroppedAndEveryRequestArrives() throws IOException {
        proxy.dropOneReplyIn(4, 1);
        int lost = 0;
        for (int i = 0; i < 60; i++) {
            lost += ask('a') == CUT ? 1 : 0;
        }

        assertThat(lost).isBetween(5, 25).isEqualTo(proxy.droppedReplies());
        assertThat(received).hasValue(60);
        await().until(() -> proxy.openConnections() == 0);
    }

    @Test
    void aHeldReplyArrivesAfterHealing() throws IOException {
        proxy.holdReplies();
        try (Socket socket = send('a')) {
            await().until(() -> proxy.held() == 1 && received.get() == 1);
            assertSilent(socket);
            assertThat(proxy.openConnections()).isOne();

            proxy.heal();

            assertThat(socket.getInputStream().read()).isEqualTo('a');
        }
    }

    @Test
    void aHeldRequestArrivesAfterItsClientHasGone() throws IOException {
        proxy.holdRequests();
        send('a').close();
        await().until(() -> proxy.held() == 1);
        assertThat(received).hasValue(0);

        proxy.heal();

        await().until(() -> received.get() == 1);
    }

    @Test
    void aDelayedReplyIsNeverEarly() throws IOException {
        Duration delay = Duration.ofMillis(200);
        proxy.delay(delay);
        long start = System.nanoTime();

        assertThat(ask('a')).isEqualTo('a');
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(delay);
    }

    @Test
    void aBlackHolePassesNothing() throws IOException {
        proxy.blackHole();
        try (Socket socket = send('a')) {
            assertSilent(socket);
        }
        assertThat(received).hasValue(0);
    }

    @Test
    void aRefusingProxyComesBackOnTheSamePort() throws IOException {
        proxy.refuse();
        assertThatThrownBy(() -> ask('a')).isInstanceOf(ConnectException.class);

        proxy.heal();

        assertThat(ask('a')).isEqualTo('a');
    }

    @Test
    void deadEndsRefuseOrStaySilent() throws IOException {
        try (var closed = DeadEnd.closedPort();
                var silent = DeadEnd.silentSocket();
                Socket socket = Loopback.connect(silent.port())) {
            assertThatThrownBy(() -> Loopback.connect(closed.port())).isInstanceOf(ConnectException.class);
            assertSilent(socket);
        }
    }

    private int ask(char request) throws IOException {
        try (Socket socket = send(request)) {
            return socket.getInputStream().read();
        }
    }

    private Socket send(char request) throws IOException {
        Socket socket = Loopback.connect(proxy.port());
        socket.getOutputStream().write(request);
        return socket;
    }

    private static void assertSilent(Socket socket) throws IOException {
        int usual = socket.getSoTimeout();
        socket.setSoTimeout(200);
        assertThatThrownBy(() -> socket.getInputStream().read()).isInstanceOf(SocketTimeoutException.class);
        socket.setSoTimeout(usual);
    }

    private void echoOnNextConnection() {
        try (Socket socket = echo.accept()) {
            ProxyConnection.daemon(this::echoOnNextConnection);
            for (int b; (b = socket.getInputStream().read()) >= 0; ) {
                received.incrementAndGet();
                socket.getOutputStream().write(b);
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }
}
