package io.counters.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** Reads the files that {@link TlsOptions} name. */
final class PemFiles {
    private static final int MOST_BYTES = 16 << 20;
    private static final Pattern CERTIFICATE = block("CERTIFICATE");
    private static final Pattern PRIVATE_KEY = block("PRIVATE KEY");

    private PemFiles() {}

    static TrustManager[] trusting(String caFile) throws GeneralSecurityException, IOException {
        KeyStore authorities = emptyKeyStore();
        for (Certificate authority : certificates("tls-ca", caFile)) {
            authorities.setCertificateEntry("ca" + authorities.size(), authority);
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(authorities);
        return trust.getTrustManagers();
    }

    static KeyManager[] presenting(String certFile, String keyFile) throws GeneralSecurityException, IOException {
        Certificate[] chain = certificates("tls-cert", certFile);
        char[] noPassword = {};
        KeyStore own = emptyKeyStore();
        own.setKeyEntry("client", privateKey(keyFile, chain[0].getPublicKey().getAlgorithm()), noPassword, chain);
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(own, noPassword);
        return keys.getKeyManagers();
    }

    private static Certificate[] certificates(String option, String file) {
        try {
            // The JDK's parser stumbles over a key or a byte order mark beside the certificates.
            String whole = read(file);
            String blocks =
                    CERTIFICATE.matcher(whole).results().map(MatchResult::group).collect(Collectors.joining("\n"));
            Certificate[] found = CertificateFactory.getInstance("X.509")
                    .generateCertificates(
                            new ByteArrayInputStream((blocks.isEmpty() ? whole : blocks).getBytes(ISO_8859_1)))
                    .toArray(Certificate[]::new);
            if (found.length == 0) {
                throw new CertificateException("it holds no certificate");
            }
            return found;
        } catch (IOException | CertificateException e) {
            String rule = "The option " + option + " must name a PEM file";
            // The failure quotes the path, where a file's content may have been pasted.
            throw file.contains("-----") || file.length() > 255
                    ? new IllegalArgumentException(rule + ", and not hold its content")
                    : new IllegalArgumentException(rule + ": " + e.getMessage(), e);
        }
    }

    private static PrivateKey privateKey(String file, String algorithm) {
        try {
            String base64 = PRIVATE_KEY
                    .matcher(read(file))
                    .results()
                    .findFirst()
                    .orElseThrow(IOException::new)
                    .group(1);
            return KeyFactory.getInstance(algorithm)
                    .generatePrivate(
                            new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(base64)));
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            // Not chained: it may quote the key.
            throw new IllegalArgumentException("The option tls-key must name a readable file with the unencrypted"
                    + " PKCS #8 key (BEGIN PRIVATE KEY) of tls-cert, as made by openssl pkcs8 -topk8 -nocrypt");
        }
    }

    private static String read(String file) throws IOException {
        try (InputStream content = new FileInputStream(file)) {
            return new String(content.readNBytes(MOST_BYTES), ISO_8859_1);
        }
    }

    private static Pattern block(String label) {
        return Pattern.compile("-----BEGIN " + label + "-----([^-]*)-----END " + label + "-----");
    }

    private static KeyStore emptyKeyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }
}
