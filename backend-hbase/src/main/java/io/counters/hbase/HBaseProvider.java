package io.counters.hbase;

import io.counters.spi.Store;
import io.counters.spi.StoreProvider;
import io.counters.spi.StoreUri;
import io.counters.support.Addresses;
import io.counters.support.UriOptions;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;

/** Opens {@code hbase://ZKHOST:PORT[,...]}. All settings but the table's come from {@code hbase-site.xml}. */
public final class HBaseProvider implements StoreProvider {
    /** Creates the provider, for {@link java.util.ServiceLoader}. */
    public HBaseProvider() {}

    @Override
    public String scheme() {
        return "hbase";
    }

    @Override
    public Set<String> options() {
        return Set.of("table", "splits");
    }

    @Override
    public Store open(StoreUri uri) {
        if (!uri.segments().isEmpty()) {
            throw new IllegalArgumentException("An hbase URI has no path; name the table with ?table=NAME, and set"
                    + " zookeeper.znode.parent in hbase-site.xml");
        }
        String quorum = uri.hosts(HConstants.DEFAULT_ZOOKEEPER_CLIENT_PORT).stream()
                .map(host -> Addresses.text(host.getHostString(), host.getPort()))
                .collect(Collectors.joining(","));
        var schema = new Schema(table(uri), regions(uri));
        return new HBaseStore(Connector.owning(() -> configuration(quorum), schema), schema.location(quorum));
    }

    private static TableName table(StoreUri uri) {
        try {
            return TableName.valueOf(uri.option("table").orElse("counters").strip());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "The option table must be NAME or NAMESPACE:NAME, in letters, digits, '_', '-' and '.'");
        }
    }

    private static int regions(StoreUri uri) {
        return UriOptions.number(uri, "splits", "a new table's number of regions", 1, RowKeys.BUCKETS)
                .orElse(Schema.DEFAULT_REGIONS);
    }

    private static Configuration configuration(String quorum) {
        Configuration configuration = HBaseConfiguration.create();
        configuration.set(HConstants.ZOOKEEPER_QUORUM, quorum);
        // Left to hbase-site.xml, either of these could lead to another cluster than the URI names.
        configuration.unset(HConstants.CLIENT_ZOOKEEPER_QUORUM);
        configuration.set("hbase.client.registry.impl", "org.apache.hadoop.hbase.client.ZKConnectionRegistry");
        return configuration;
    }
}
