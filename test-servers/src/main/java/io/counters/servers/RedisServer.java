package io.counters.servers;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One real Redis or Valkey. With TLS on, its URIs carry the certificates; never a password. */
public final class RedisServer extends RedisNodes {
    private final int plainPort;
    private @Nullable Certificates certificates;

    private RedisServer(Builder<RedisServer> settings) {
        super(settings, 1);
        plainPort = settings.tls ? reservePorts(1).get(0) : port();
    }

    /** Starts Redis with no persistence, so that a restart empties it. */
    public static RedisServer start() {
        return builder().start();
    }

    /** Begins with Redis, no persistence and no TLS. */
    public static Builder<RedisServer> builder() {
        return new Builder<>(RedisServer::new);
    }

    /** Runs a command, as {@link #command(int, String...)} does. */
    public List<String> command(String... words) {
        return command(0, words);
    }

    /** Returns the files that a client of a server with {@link Builder#tls} needs. */
    public Certificates certificates() {
        if (certificates == null) {
            throw new IllegalStateException("This server was started without tls()");
        }
        return certificates;
    }

    @Override
    int plainPort(int node) {
        return plainPort;
    }

    @Override
    void launch() throws IOException {
        if (!settings.tls) {
            spawnDataNode(List.of());
            return;
        }
        certificates = Certificates.generate(folder);
        spawnDataNode(List.of(
                "tls-port " + port(),
                "tls-cert-file \"" + folder.resolve("server.pem") + "\"",
                "tls-key-file \"" + folder.resolve("server.key") + "\"",
                "tls-ca-cert-file \"" + certificates.ca() + "\""));
    }

    @Override
    void awaitReady(int node) {
        awaitLog(node, "Ready to accept connections");
    }

    @Override
    String uriAt(String addresses) {
        return certificates == null
                ? "redis://" + addresses
                : "rediss://%s?tls-ca=%s&tls-cert=%s&tls-key=%s"
                        .formatted(
                                addresses,
                                certificates.ca(),
                                certificates.clientCertificate(),
                                certificates.clientKey());
    }
}
