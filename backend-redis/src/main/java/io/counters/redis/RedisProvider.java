package io.counters.redis;

import io.counters.spi.Store;
import io.counters.spi.StoreProvider;
import io.counters.spi.StoreUri;
import io.counters.support.Addresses;
import io.counters.support.TlsOptions;
import io.counters.support.UriOptions;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import redis.clients.jedis.HostAndPort;

/** Opens {@code redis://HOST[:PORT][,...][/DATABASE]}. It is public only for {@link java.util.ServiceLoader}. */
public sealed class RedisProvider implements StoreProvider permits RedisTlsProvider {
    /** Creates the provider. */
    public RedisProvider() {}

    @Override
    public String scheme() {
        return RedisStore.SCHEME;
    }

    @Override
    public Set<String> options() {
        return Set.of(
                "prefix",
                "user",
                "password",
                "sentinel",
                "sentinel-user",
                "sentinel-password",
                "tls",
                "tls-ca",
                "tls-cert",
                "tls-key");
    }

    @Override
    public Store open(StoreUri uri) {
        Optional<String> sentinel = UriOptions.nonEmpty(uri, "sentinel").map(String::strip);
        List<InetSocketAddress> hosts = uri.hosts(sentinel.isPresent() ? 26_379 : 6_379);
        String path = String.join("/", uri.segments());
        if (!path.matches("[0-9]{0,9}")) {
            throw new IllegalArgumentException("The path of a redis URI is a database's number, as in"
                    + " redis://127.0.0.1:6379/2. Name a Sentinel's primary with ?sentinel=NAME");
        }
        int database = path.isEmpty() ? 0 : Integer.parseInt(path);
        Layout layout =
                new Layout(UriOptions.nonEmpty(uri, "prefix").map(String::strip).orElse(Layout.DEFAULT_PREFIX));
        Optional<TlsOptions> tls = TlsOptions.of(uri, this instanceof RedisTlsProvider);
        List<String> sentinelLogin = login(uri, "sentinel-");
        if (sentinel.isEmpty() && !sentinelLogin.isEmpty()) {
            throw new IllegalArgumentException(
                    "The option sentinel-password needs the option sentinel, the primary's name");
        }
        Connections connections = new OwnConnections(tls, login(uri, ""), database);
        Router router = new Router(
                connections,
                hosts.stream()
                        .map(host -> new HostAndPort(host.getHostString(), host.getPort()))
                        .distinct()
                        .toList(),
                sentinel,
                sentinel.isPresent() ? new OwnConnections(tls, sentinelLogin, 0) : connections);
        String location = RedisStore.SCHEME + "://" + Addresses.sorted(hosts) + "/" + database + "?prefix="
                + layout.prefix() + sentinel.map(name -> "&sentinel=" + name).orElse("");
        return new RedisStore(router, layout, location);
    }

    private static List<String> login(StoreUri uri, String start) {
        Optional<String> user = UriOptions.nonEmpty(uri, start + "user");
        Optional<String> password = UriOptions.nonEmpty(uri, start + "password");
        if (user.isPresent() && password.isEmpty()) {
            throw new IllegalArgumentException("The option " + start + "user needs " + start
                    + "password. A password with no user follows a colon, as in redis://:PASSWORD@HOST");
        }
        return Stream.concat(user.stream(), password.stream()).toList();
    }
}
