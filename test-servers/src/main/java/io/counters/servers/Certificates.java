package io.counters.servers;

import java.nio.file.Path;
import java.util.List;

/**
 * PEM files of a throwaway certificate authority. The server's certificate names 127.0.0.1 alone,
 * so a client that verifies host names refuses it as {@code localhost}.
 *
 * @param folder where the files are
 */
public record Certificates(Path folder) {
    /** Writes the files into this folder. */
    public static Certificates generate(Path folder) {
        String signed = " -CA ca.pem -CAkey ca.key -addext basicConstraints=critical,CA:FALSE";
        issue(folder, "ca", "/CN=counters-test-ca -addext basicConstraints=critical,CA:TRUE");
        issue(folder, "server", "/CN=server" + signed + " -addext subjectAltName=IP:" + Loopback.HOST);
        issue(folder, "client", "/CN=client" + signed);
        return new Certificates(folder);
    }

    /** Returns the authority's certificate. */
    public Path ca() {
        return folder.resolve("ca.pem");
    }

    /** Returns a client's certificate, whose common name is {@code client}. */
    public Path clientCertificate() {
        return folder.resolve("client.pem");
    }

    /** Returns that client's key, in PKCS #8. */
    public Path clientKey() {
        return folder.resolve("client.key");
    }

    private static void issue(Path folder, String name, String subject) {
        Programs.require("openssl", "openssl");
        String command = "openssl req -config /dev/null -x509 -days 7 -nodes -newkey rsa:2048"
                + " -keyout %s.key -out %s.pem -subj %s".formatted(name, name, subject);
        Programs.run(folder, List.of(command.split(" ")));
    }
}
