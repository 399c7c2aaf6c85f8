package io.counters.etcd;

import io.counters.StoreRejectedException;
import io.counters.spi.StoreUri;
import io.counters.support.Addresses;
import io.counters.support.TlsOptions;
import io.counters.support.UriOptions;
import io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.NettyChannelBuilder;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.File;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;

/** The members that a URI names, and how to connect to each. Thread-safe. */
final class Members {
    private static final int DEFAULT_PORT = 2379;

    private final List<InetSocketAddress> members;
    private final StoreUri uri;
    private final Optional<TlsOptions> tls;

    Members(StoreUri uri) {
        this.uri = uri;
        members = uri.hosts(DEFAULT_PORT).stream().distinct().toList();
        UriOptions.requireTogether(uri, "user", "password");
        tls = TlsOptions.of(uri, false);
    }

    /** Connects to one member alone. The turns go round the members. */
    Transport connect(long turn) {
        NettyChannelBuilder channel = channelTo(member(turn), turn / members.size());
        return new GrpcTransport(
                tls.isPresent()
                        ? channel.sslContext(sslContext(GrpcSslContexts.forClient(), tls.get()))
                        : channel.usePlaintext(),
                UriOptions.nonEmpty(uri, "user")
                        .map(user -> new TokenCredentials.Login(
                                user, uri.option("password").orElseThrow())));
    }

    int size() {
        return members.size();
    }

    MetricsPage metricsPage(long turn) {
        Optional<SSLContext> context = Optional.empty();
        if (tls.isPresent()) {
            SslContext jdk = sslContext(SslContextBuilder.forClient().sslProvider(SslProvider.JDK), tls.get());
            context = Optional.of(((JdkSslContext) jdk).context());
        }
        return new MetricsPage(Addresses.text(member(turn)), context);
    }

    private InetSocketAddress member(long turn) {
        return members.get(Math.floorMod(turn, members.size()));
    }

    private static NettyChannelBuilder channelTo(InetSocketAddress member, long round) {
        String host = member.getHostString();
        if (host.contains(":") || isUriHost(host)) {
            return NettyChannelBuilder.forTarget("dns:///"
                    + Addresses.text(member)
                            .replace("%", "%25")
                            .replace("[", "%5B")
                            .replace("]", "%5D"));
        }
        // gRPC looks up only what is a host to java.net.URI, which a name with an underscore is not.
        try {
            InetAddress[] found = InetAddress.getAllByName(host);
            String literal = found[Math.floorMod(round, found.length)].getHostAddress();
            return channelTo(InetSocketAddress.createUnresolved(literal, member.getPort()), round)
                    .overrideAuthority(host);
        } catch (UnknownHostException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isUriHost(String host) {
        try {
            return new URI("//" + host).getHost() != null;
        } catch (URISyntaxException e) {
            return false;
        }
    }

    private static SslContext sslContext(SslContextBuilder context, TlsOptions files) {
        try {
            files.caFile().map(File::new).ifPresent(context::trustManager);
            files.certFile()
                    .ifPresent(cert -> context.keyManager(
                            new File(cert), new File(files.keyFile().orElseThrow())));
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
        return Addresses.sorted(members);
    }
}
