package io.counters.datastore;

import com.google.cloud.datastore.DatastoreOptions;
import io.counters.spi.Store;
import io.counters.spi.StoreProvider;
import io.counters.spi.StoreUri;
import io.counters.support.Addresses;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Opens {@code datastore://PROJECT[/DATABASE]}. Public only for {@link java.util.ServiceLoader}. */
public final class DatastoreProvider implements StoreProvider {
    private static final int EMULATOR_PORT = 8081;

    /** Creates the provider. */
    public DatastoreProvider() {}

    @Override
    public String scheme() {
        return "datastore";
    }

    @Override
    public Set<String> options() {
        return Set.of("kind", "emulator");
    }

    @Override
    public Store open(StoreUri uri) {
        String project = uri.authority().toLowerCase(Locale.ROOT);
        if (!project.matches("([a-z0-9][a-z0-9.-]{0,99}:(?=[a-z]))?[a-z0-9][a-z0-9-]{0,99}")) {
            throw new IllegalArgumentException("A datastore URI names a project ID, as in datastore://my-project;"
                    + " an emulator's address goes in ?emulator=HOST:PORT");
        }
        String database = String.join("/", uri.segments()).toLowerCase(Locale.ROOT);
        if (!database.matches("\\(default\\)|[a-z0-9-]{0,63}")) {
            throw new IllegalArgumentException(
                    "Only a database ID may follow the project, as in datastore://my-project/my-database");
        }
        // Whoever sets Google's variable counts on production being left alone.
        Optional<String> emulator = uri.option("emulator")
                .or(() -> Optional.ofNullable(System.getenv(DatastoreOptions.LOCAL_HOST_ENV_VAR)))
                .map(DatastoreProvider::address);
        var keys = new Keys(
                project,
                database.equals("(default)") ? "" : database,
                "",
                uri.option("kind").orElse(Keys.DEFAULT_KIND));
        var client = new OwnHttpClient(project, emulator);
        return new DatastoreStore(keys, emulator, new Requests(client::rpc, client::close));
    }

    private static String address(String typed) {
        String text = typed.strip().toLowerCase(Locale.ROOT).replaceAll("^http://|/+$", "");
        String advice = "The option emulator, or else DATASTORE_EMULATOR_HOST, is one HOST:PORT, as in 127.0.0.1:8081";
        if (!text.matches("[^/?@,]+")) {
            throw new IllegalArgumentException(advice);
        }
        List<InetSocketAddress> hosts;
        try {
            // gcloud prints an IPv6 loopback address without brackets.
            hosts = StoreUri.parse("datastore://" + text.replaceFirst("^::1:", "[::1]:"))
                    .hosts(EMULATOR_PORT);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(advice, e);
        }
        return Addresses.text(hosts.get(0));
    }
}
