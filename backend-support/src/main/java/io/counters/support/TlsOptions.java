package io.counters.support;

import io.counters.spi.StoreUri;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/**
 * The options {@code tls}, {@code tls-ca}, {@code tls-cert} and {@code tls-key}, where they ask for TLS.
 *
 * @param caFile the path of the PEM certificates to trust, in place of the JVM's
 * @param certFile the path of the client's PEM certificate, followed by any intermediate ones
 * @param keyFile the path of that certificate's unencrypted PKCS #8 key
 */
public record TlsOptions(Optional<String> caFile, Optional<String> certFile, Optional<String> keyFile) {
    /**
     * Returns the options, or empty for plain text. TLS is on if {@code tls} says so, if a file is named, or if it is
     * implied. No file is read.
     *
     * @param implied whether something else asks for TLS, such as the URI's scheme
     * @throws IllegalArgumentException if the options contradict each other, or a certificate or its key is missing
     */
    public static Optional<TlsOptions> of(StoreUri uri, boolean implied) {
        UriOptions.requireTogether(uri, "tls-cert", "tls-key");
        TlsOptions files = new TlsOptions(
                UriOptions.nonEmpty(uri, "tls-ca"),
                UriOptions.nonEmpty(uri, "tls-cert"),
                UriOptions.nonEmpty(uri, "tls-key"));
        boolean named = files.caFile.isPresent() || files.certFile.isPresent();
        if (uri.flag("tls").orElse(named || implied)) {
            return Optional.of(files);
        }
        if (named || implied) {
            throw new IllegalArgumentException("tls=false contradicts "
                    + (named ? "tls-ca and tls-cert" : "the scheme or the other tls options")
                    + "; leave one side out");
        }
        return Optional.empty();
    }

    /**
     * Reads the files. A context does not check host names: have the client do so, or give each socket the
     * {@linkplain javax.net.ssl.SSLParameters#setEndpointIdentificationAlgorithm algorithm} {@code HTTPS}.
     *
     * @return the JVM's default context, with its {@code javax.net.ssl} properties, if no file is named
     * @throws IllegalArgumentException if a file cannot be used; neither it nor a cause shows a key
     */
    public SSLContext sslContext() {
        try {
            if (caFile.isEmpty() && certFile.isEmpty()) {
                return SSLContext.getDefault();
            }
            TrustManager[] trusted = caFile.isEmpty() ? null : PemFiles.trusting(caFile.get());
            KeyManager[] own = certFile.isEmpty() ? null : PemFiles.presenting(certFile.get(), keyFile.orElse(""));
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(own, trusted, null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalArgumentException("TLS cannot be set up; check the JVM's javax.net.ssl properties", e);
        }
    }

    /** Shows no path, since a key may have been pasted in place of one. */
    @Override
    public String toString() {
        return "TlsOptions";
    }
}
