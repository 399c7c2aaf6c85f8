package io.counters.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.counters.spi.Store;
import io.counters.spi.StoreProvider;
import io.counters.spi.StoreUri;
import io.counters.support.Addresses;
import io.counters.support.UriOptions;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.Driver;

/** Opens {@code postgresql://HOST,.../DATABASE}. It is public for {@link java.util.ServiceLoader} only. */
public final class PostgresqlProvider implements StoreProvider {
    private static final int PORT = 5432;
    private static final Pattern LAST_SEARCH_PATH = Pattern.compile("(?is).*search[_-]path=((?:\\\\.|\\S)*).*");

    /** Creates the provider. */
    public PostgresqlProvider() {}

    @Override
    public String scheme() {
        return "postgresql";
    }

    @Override
    public Set<String> options() {
        return DriverProperties.optionNames();
    }

    @Override
    public Store open(StoreUri uri) {
        Properties properties = DriverProperties.of(uri);
        List<InetSocketAddress> hosts = hosts(uri);
        String user = properties.getProperty("user", System.getProperty("user.name"));
        String database = URLEncoder.encode(database(uri).orElse(user), UTF_8);
        String url = hosts.stream().map(Addresses::text).collect(joining(",", "jdbc:postgresql://", "/" + database));
        // A role can have a search path of its own, and to some poolers it names the tenant.
        String location = "postgresql://" + Addresses.sorted(hosts) + "/" + database
                + "?user=" + URLEncoder.encode(user, UTF_8)
                + searchPath(properties)
                        .map(schema -> "&schema=" + URLEncoder.encode(schema, UTF_8))
                        .orElse("");
        int connections = UriOptions.number(uri, "pool-size", "the most connections", 1, 1_000)
                .orElse(PostgresqlStore.CONNECTIONS);
        return PostgresqlStore.connecting(location, () -> new Driver().connect(url, properties), connections);
    }

    private static Optional<String> searchPath(Properties properties) {
        Matcher option = LAST_SEARCH_PATH.matcher(properties.getProperty("options", ""));
        return Optional.ofNullable(properties.getProperty("currentSchema", option.matches() ? option.group(1) : null));
    }

    private static List<InetSocketAddress> hosts(StoreUri uri) {
        String hosts = UriOptions.nonEmpty(uri, "host").orElse(uri.authority());
        if (hosts.matches("(?is).*(/|%2F).*")) {
            throw new IllegalArgumentException("The JDBC driver has no Unix sockets; give a host, such as localhost");
        }
        return StoreUri.parse("postgresql://" + hosts)
                .hosts(UriOptions.number(uri, "port", "the server's", 1, 65_535).orElse(PORT));
    }

    private static Optional<String> database(StoreUri uri) {
        List<String> path = uri.segments();
        if (path.size() > 1 || uri.path().matches("(?s).*%(?!\\p{XDigit}{2}).*")) {
            throw new IllegalArgumentException(
                    "The path of a postgresql URI is one database; write / in its name as %2F, and % as %25");
        }
        return UriOptions.nonEmpty(uri, "dbname")
                .or(() -> path.stream().findAny().map(name -> URLDecoder.decode(name.replace("+", "%2B"), UTF_8)));
    }
}
