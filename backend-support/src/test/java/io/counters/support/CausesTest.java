package io.counters.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.concurrent.ExecutionException;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.Test;

class CausesTest {
    @Test
    void aCauseIsFoundAtAnyDepth() {
        Throwable root = new ConnectException();
        Throwable failure = new ExecutionException(new IllegalStateException(root));

        assertThat(Causes.root(failure)).isSameAs(root);
        assertThat(Causes.has(failure, IOException.class)).isTrue();
        assertThat(Causes.has(failure, Error.class)).isFalse();
    }

    @Test
    void aCircleOfCausesEnds() {
        Throwable one = new IOException();
        one.initCause(new IOException(one));

        assertThat(Causes.has(one, Error.class)).isFalse();
    }

    @Test
    void aBrokenConnectionIsNeitherAFailureToConnectNorARefusal() {
        Throwable broken = new SSLException("Connection reset", new IOException());

        assertThat(Causes.isFailureToConnect(broken)).isFalse();
        assertThat(Causes.isTlsRefusal(broken)).isFalse();
        assertThat(Causes.isFailureToConnect(new IOException(new ConnectException())))
                .isTrue();
        assertThat(Causes.isFailureToConnect(new UnknownHostException())).isTrue();
        assertThat(Causes.isTlsRefusal(new SSLException("Received fatal alert: unknown_ca")))
                .isTrue();
        assertThat(Causes.isTlsRefusal(new IOException(new CertificateException())))
                .isTrue();
    }
}
