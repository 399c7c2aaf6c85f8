package io.counters.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.counters.servers.Certificates;
import io.counters.spi.StoreUri;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TlsOptionsTest {
    @TempDir
    static Path folder;

    private static Certificates files;

    @BeforeAll
    static void issueCertificates() {
        files = Certificates.generate(folder);
    }

    @Test
    void tlsIsOnIfAnythingAsksForIt() {
        assertThat(options("", false)).isEmpty();
        assertThat(options("tls=off&tls-ca=", false)).isEmpty();
        assertThat(options("", true)).isPresent();
        assertThat(options("tls=YES", false)).isPresent();
        assertThat(options("tls-ca=a.pem", false).flatMap(TlsOptions::caFile)).contains("a.pem");
        assertThat(options("tls-cert=c&tls-key=k", false).flatMap(TlsOptions::keyFile))
                .contains("k");
    }

    @Test
    void optionsThatCannotBothHoldAreRefused() {
        assertThatThrownBy(() -> options("tls=false", true)).hasMessageContaining("contradicts");
        assertThatThrownBy(() -> options("tls=false&tls-ca=a", false)).hasMessageContaining("contradicts");
        assertThatThrownBy(() -> options("tls-key=k", false)).hasMessageContaining("tls-cert and tls-key go together");
    }

    @Test
    void bothSidesProveWhoTheyAre() throws Exception {
        assertThat(nameSeenByServer(context(files.ca(), files.clientCertificate(), files.clientKey())))
                .isEqualTo("CN=client");
    }

    @Test
    void oneFileFromWindowsMayHoldTheKeyAndTheCertificate() throws Exception {
        String both = Files.readString(files.clientKey()) + Files.readString(files.clientCertificate());
        Path file = Files.writeString(folder.resolve("both.pem"), "\ufeff" + both.replace("\n", "\r\n"));

        assertThat(nameSeenByServer(context(files.ca(), file, file))).isEqualTo("CN=client");
    }

    @Test
    void aServerOfAnotherAuthorityIsRefused() {
        SSLContext distrustful = context(files.clientCertificate(), files.clientCertificate(), files.clientKey());

        assertThatThrownBy(() -> nameSeenByServer(distrustful)).matches(Causes::isTlsRefusal);
    }

    @Test
    void aFileThatCannotBeUsedIsNamedByItsOption() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> context(folder.resolve("missing.pem"), files.clientCertificate(), files.clientKey()))
                .withMessageContainingAll("tls-ca", "missing.pem");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> context(files.ca(), files.clientKey(), files.clientKey()))
                .withMessageContaining("tls-cert must name a PEM file");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> context(files.ca(), files.clientCertificate(), files.ca()))
                .withMessageContainingAll("tls-key", "PKCS #8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tls-ca", "tls-cert", "tls-key"})
    void aKeyPastedInPlaceOfAPathIsNeverShown(String option) throws IOException {
        String key = Files.readString(files.clientKey());
        StoreUri uri = StoreUri.parse("acme://h")
                .withOption("tls-cert", files.clientCertificate().toString())
                .withOption("tls-key", files.clientKey().toString())
                .withOption(option, key);
        TlsOptions tls = TlsOptions.of(uri, false).orElseThrow();

        Throwable failure = catchThrowable(tls::sslContext);

        assertThat(failure)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(option)
                .hasNoCause();
        assertThat(failure.getMessage() + tls)
                .doesNotContain(key.lines().toList().get(1));
    }

    private static Optional<TlsOptions> options(String query, boolean implied) {
        return TlsOptions.of(StoreUri.parse("acme://h?" + query), implied);
    }

    private static SSLContext context(Path ca, Path certificate, Path key) {
        return new TlsOptions(
                        Optional.of(ca.toString()), Optional.of(certificate.toString()), Optional.of(key.toString()))
                .sslContext();
    }

    private static String nameSeenByServer(SSLContext client) throws Exception {
        SSLContext own = context(files.ca(), folder.resolve("server.pem"), folder.resolve("server.key"));
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (var server = (SSLServerSocket) own.getServerSocketFactory().createServerSocket(0, 1, loopback);
                var socket = (SSLSocket) client.getSocketFactory().createSocket(loopback, server.getLocalPort())) {
            server.setNeedClientAuth(true);
            var seen = new FutureTask<>(() -> {
                try (var accepted = (SSLSocket) server.accept()) {
                    String name = accepted.getSession().getPeerPrincipal().getName();
                    accepted.getInputStream().readAllBytes();
                    return name;
                }
            });
            new DaemonThreads("tls-server").execute(seen);
            socket.startHandshake();
            socket.shutdownOutput();
            return seen.get(1, TimeUnit.MINUTES);
        }
    }
}
