package io.counters.etcd;

import io.counters.StoreRejectedException;
import io.counters.spi.StoreUri;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.ClientBuilder;
import io.grpc.netty.GrpcSslContexts;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.internal.VertxInternal;
import java.io.File;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import javax.net.ssl.SSLException;

/** The members that a URI names, and how to make a client of each in turn. */
final class Members {
    private static final int DEFAULT_PORT = 2379;

    private final List<String> addresses;
    private final StoreUri uri;
    private final boolean tls;
    private int next;

    Members(StoreUri uri) {
        this.uri = uri;
        addresses = uri.hosts(DEFAULT_PORT).stream()
                .map(Members::address)
                .distinct()
                .toList();
        requireTogether("user", "password");
        requireTogether("tls-cert", "tls-key");
        boolean tlsFiles = option("tls-ca").isPresent() || option("tls-cert").isPresent();
        tls = uri.flag("tls").orElse(tlsFiles);
        if (tlsFiles && !tls) {
            throw new IllegalArgumentException("tls=false contradicts tls-ca and tls-cert; leave one side out");
        }
    }

    private static String address(InetSocketAddress member) {
        String host = member.getHostString();
        return (host.contains(":") ? "[" + host + "]" : host.toLowerCase(Locale.ROOT)) + ":" + member.getPort();
    }

    private Optional<String> option(String name) {
        return uri.option(name).filter(value -> !value.isEmpty());
    }

    private void requireTogether(String one, String other) {
        if (option(one).isPresent() != option(other).isPresent()) {
            throw new IllegalArgumentException("The etcd options " + one + " and " + other + " go together; give both");
        }
    }

    /** Returns a client of the next member alone. Closing it ends its threads. Called from one thread at a time. */
    Services connectToNext() {
        String address = addresses.get(next);
        next = (next + 1) % addresses.size();
        ClientBuilder client = Client.builder()
                // gRPC's resolver, unlike jetcd's, looks the name up without blocking the event loop.
                .target("dns:///"
                        + address.replace("%", "%25").replace("[", "%5B").replace("]", "%5D"))
                .loadBalancerPolicy("pick_first")
                .waitForReady(false)
                // A transaction is sent again only after etcd refused its token, which it does before running it.
                .retryMaxAttempts(2)
                .retryDelay(1)
                .retryMaxDelay(10)
                .keepaliveTime(Duration.ofSeconds(10))
                .keepaliveTimeout(Duration.ofSeconds(5))
                // etcd hangs up on a client that pings with no call open.
                .keepaliveWithoutCalls(false)
                .maxInboundMessageSize(Integer.MAX_VALUE);
        option("user").map(Keys::bytes).ifPresent(client::user);
        option("password").map(Keys::bytes).ifPresent(client::password);
        if (tls) {
            client.sslContext(sslContext());
        }
        Vertx vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setUseDaemonThread(true)
                .setFileSystemOptions(
                        new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false)));
        // Every request has to reach the event loop anyway, so starting it there saves a thread and a hand-off.
        return Services.of(client.vertx(vertx)
                .executorService(((VertxInternal) vertx).nettyEventLoopGroup())
                .build());
    }

    private SslContext sslContext() {
        try {
            SslContextBuilder context = GrpcSslContexts.forClient();
            option("tls-ca").map(File::new).ifPresent(context::trustManager);
            option("tls-cert")
                    .ifPresent(cert -> context.keyManager(
                            new File(cert), new File(option("tls-key").orElseThrow())));
            return context.build();
        } catch (SSLException | IllegalArgumentException e) {
            // Netty's message is left out, and not chained: it quotes the path, where a key may have been pasted.
            throw new StoreRejectedException("cannot load the TLS files; tls-ca and tls-cert must be paths of readable"
                    + " PEM certificates, and tls-key of an unencrypted PKCS #8 key (BEGIN PRIVATE KEY), as made by"
                    + " openssl pkcs8 -topk8 -nocrypt");
        }
    }

    /** Returns the addresses in an order that is the same for every client. */
    @Override
    public String toString() {
        return addresses.stream().sorted().collect(Collectors.joining(","));
    }
}
