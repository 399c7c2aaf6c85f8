package io.counters.aerospike;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.aerospike.client.ResultCode;
import io.counters.Counters;
import io.counters.StoreRejectedException;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Community Edition has neither TLS nor users, so a socket of the test's own ends the one and refuses the other. */
class AerospikeSecurityTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final String KEY_PASSWORD = "throwaway";

    private final ExecutorService threads = Executors.newCachedThreadPool();

    @AfterEach
    void endThreads() {
        threads.shutdown();
    }

    @Test
    void tlsTakesOnlyATrustedCertificateOfTheRightName(@TempDir Path folder) throws Exception {
        int node = TestCluster.get().port();
        try (ServerSocket front = tls(folder).getServerSocketFactory().createServerSocket(0, 50, LOOPBACK)) {
            serve(front, client -> {
                try (Socket server = new Socket(LOOPBACK, node)) {
                    inBackground(() -> relay(server, client, "peers-clear-std", "peers-tls-std"));
                    relay(client, server, "peers-tls-std", "peers-clear-std");
                }
            });
            String uri = "aerospike://127.0.0.1:" + front.getLocalPort() + "/test?set=" + TestCluster.newSet();
            String authority = "&tls-ca=" + folder.resolve("ca.pem");

            try (Counters counters = TestCluster.counters(uri + authority + "&tls-name=cluster")) {
                assertThat(counters.atomicLong("orders").increment()).isEqualTo(1);
            }
            assertRefused(uri + authority + "&tls-name=another", "Invalid TLS name: another");
            assertRefused(uri + authority, "Invalid TLS name: 127.0.0.1");
            assertRefused(uri + "&tls-name=cluster", "certificate is not trusted");
        }
    }

    @Test
    void aRefusedLoginFailsWithoutRetriesAndWithoutThePassword() throws IOException {
        byte[] refusal = new byte[24];
        refusal[9] = ResultCode.INVALID_CREDENTIAL;
        try (ServerSocket front = new ServerSocket(0, 50, LOOPBACK)) {
            serve(front, client -> {
                client.getOutputStream().write(refusal);
                client.getInputStream().readAllBytes();
            });

            assertRefused(
                    "aerospike://ada:hunter2@127.0.0.1:" + front.getLocalPort() + "/test", "check user, password");
        }
    }

    @Test
    void aServerWithoutUsersRefusesALogin() {
        assertRefused(TestCluster.get().uri() + "?user=ada&password=hunter2", "Community Edition takes none");
    }

    // A client with TLS asks for its peers' TLS addresses, which this edition does not have.
    private static Void relay(Socket from, Socket to, String command, String replacement) throws IOException {
        var in = new DataInputStream(from.getInputStream());
        while (true) {
            long header = in.readLong();
            byte[] body = new String(in.readNBytes((int) header), ISO_8859_1)
                    .replace(command, replacement)
                    .getBytes(ISO_8859_1);
            var message = ByteBuffer.allocate(Long.BYTES + body.length);
            to.getOutputStream()
                    .write(message.putLong((header >>> 48 << 48) | body.length)
                            .put(body)
                            .array());
        }
    }

    private static void assertRefused(String uri, String reason) {
        try (Counters counters = TestCluster.counters(uri)) {
            assertThatExceptionOfType(StoreRejectedException.class)
                    .isThrownBy(counters.atomicLong("orders")::increment)
                    .withMessageContaining(reason)
                    .satisfies(
                            failure -> assertThat(TestCluster.printed(failure)).doesNotContain("hunter2"));
        }
    }

    private interface Conversation {
        void hold(Socket client) throws IOException;
    }

    private void serve(ServerSocket front, Conversation conversation) {
        inBackground(() -> {
            while (true) {
                Socket client = front.accept();
                inBackground(() -> {
                    try (client) {
                        conversation.hold(client);
                    }
                    return null;
                });
            }
        });
    }

    // Each task ends by an exception, when its socket is closed.
    private void inBackground(Callable<?> task) {
        var unused = threads.submit(task);
    }

    private static SSLContext tls(Path folder) throws Exception {
        keytool(folder, "-genkeypair -keyalg EC -dname CN=cluster");
        keytool(folder, "-exportcert -rfc -file ca.pem");
        KeyStore keys = KeyStore.getInstance("PKCS12");
        try (InputStream in = new FileInputStream(folder.resolve("keys.p12").toFile())) {
            keys.load(in, KEY_PASSWORD.toCharArray());
        }
        KeyManagerFactory identity = KeyManagerFactory.getInstance("PKIX");
        identity.init(keys, KEY_PASSWORD.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(identity.getKeyManagers(), null, null);
        return context;
    }

    private static void keytool(Path folder, String arguments) throws Exception {
        List<String> command = Stream.concat(
                        Stream.of(System.getProperty("java.home") + "/bin/keytool"),
                        Stream.of((arguments + " -keystore keys.p12 -storepass " + KEY_PASSWORD).split(" ")))
                .toList();
        assertThat(new ProcessBuilder(command)
                        .directory(folder.toFile())
                        .start()
                        .waitFor())
                .isZero();
    }
}
