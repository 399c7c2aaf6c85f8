package io.counters.aerospike;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.aerospike.client.policy.TlsPolicy;
import io.counters.spi.StoreUri;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Turns a URI's TLS options into the client's policy. The client itself checks the name in the certificate. */
final class Tls {
    private static final Pattern KEY = Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)-----END");

    private Tls() {}

    static Optional<TlsPolicy> policy(StoreUri uri) {
        boolean implied = uri.optionNames().stream().anyMatch(name -> name.startsWith("tls-"));
        if (!uri.flag("tls").orElse(implied)) {
            if (implied) {
                throw new IllegalArgumentException(
                        "tls=false contradicts the other tls options; drop one or the other");
            }
            return Optional.empty();
        }
        if (uri.option("tls-cert").isPresent() != uri.option("tls-key").isPresent()) {
            throw new IllegalArgumentException("The options tls-cert and tls-key go together; give both or neither");
        }
        TlsPolicy policy = new TlsPolicy();
        policy.protocols = new String[] {"TLSv1.3", "TLSv1.2"};
        try {
            policy.context = context(uri);
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalArgumentException("The PEM files of tls-ca, tls-cert and tls-key cannot be used: " + e, e);
        }
        return Optional.of(policy);
    }

    private static SSLContext context(StoreUri uri) throws IOException, GeneralSecurityException {
        KeyStore authorities = null;
        if (uri.option("tls-ca").isPresent()) {
            authorities = emptyKeyStore();
            for (Certificate authority : certificates(uri.option("tls-ca").get())) {
                authorities.setCertificateEntry("ca" + authorities.size(), authority);
            }
        }
        KeyStore identity = emptyKeyStore();
        if (uri.option("tls-cert").isPresent()) {
            Certificate[] chain = certificates(uri.option("tls-cert").get());
            identity.setKeyEntry(
                    "client", privateKey(uri.option("tls-key").orElseThrow(), chain[0]), new char[0], chain);
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(authorities);
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(identity, new char[0]);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    private static KeyStore emptyKeyStore() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }

    private static Certificate[] certificates(String file) throws IOException, GeneralSecurityException {
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            Certificate[] found = CertificateFactory.getInstance("X.509")
                    .generateCertificates(in)
                    .toArray(Certificate[]::new);
            if (found.length == 0) {
                throw new CertificateException(file + " holds no certificate");
            }
            return found;
        }
    }

    private static PrivateKey privateKey(String file, Certificate owner) throws IOException, GeneralSecurityException {
        Matcher key = KEY.matcher(Files.readString(Path.of(file), ISO_8859_1));
        if (!key.find()) {
            throw new InvalidKeySpecException(
                    file + " holds no unencrypted PKCS #8 key; convert it with openssl pkcs8 -topk8 -nocrypt");
        }
        return KeyFactory.getInstance(owner.getPublicKey().getAlgorithm())
                .generatePrivate(new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(key.group(1))));
    }
}
