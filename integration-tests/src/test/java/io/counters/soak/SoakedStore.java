package io.counters.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.Host;
import com.aerospike.client.policy.ClientPolicy;
import io.counters.servers.AerospikeCluster;
import io.counters.servers.EtcdCluster;
import io.counters.servers.HBaseCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;

/**
 * A running store. Its records are counted with the store's own client and none of the library's code, so what has
 * outlived its cell counts too.
 *
 * @param census counts the cells and marks of {@link #NAMESPACE}
 * @param resources are closed in this order
 */
record SoakedStore(String uri, Callable<Long> census, List<AutoCloseable> resources) {
    static final String NAMESPACE = "soak";

    private static final String PREFIX = NAMESPACE + "/";

    static SoakedStore start(String name, Path folder) throws IOException {
        return switch (name) {
            case "sqlite" -> sqlite(folder.resolve("counters.db"));
            case "etcd" -> etcd();
            case "aerospike" -> aerospike();
            case "hbase" -> hbase();
            default -> throw new IllegalArgumentException("There is no soak for " + name);
        };
    }

    private static SoakedStore sqlite(Path file) {
        return new SoakedStore(
                "sqlite:" + file, () -> rows(file, "counters_cells") + rows(file, "counters_marks"), List.of());
    }

    private static long rows(Path file, String table) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
                Statement statement = connection.createStatement();
                ResultSet count = statement.executeQuery(
                        "SELECT count(*) FROM %s WHERE key LIKE '%s%%'".formatted(table, PREFIX))) {
            count.next();
            return count.getLong(1);
        }
    }

    private static SoakedStore etcd() {
        EtcdCluster etcd = EtcdCluster.builder()
                .flags("--auto-compaction-mode=periodic", "--auto-compaction-retention=1m")
                .start();
        // A cell is several keys, and its receipts lie apart from them. It counts once while any of these is left.
        Callable<Long> census = () -> etcd.etcdctl("get", "--prefix", "--keys-only", "/counters/")
                .lines()
                .map(key -> key.replaceFirst("^/counters/(cells|records)/", ""))
                .filter(key -> key.startsWith(PREFIX))
                .map(key -> key.contains("/mark/") ? key : key.substring(0, key.indexOf('#')))
                .distinct()
                .count();
        return new SoakedStore(etcd.uri(), census, List.of(etcd));
    }

    private static SoakedStore aerospike() {
        AerospikeCluster aerospike = AerospikeCluster.start();
        var client = new AerospikeClient(new ClientPolicy(), Host.parseHosts(aerospike.address(), 0));
        Callable<Long> census = () -> {
            var count = new AtomicLong();
            client.scanAll(null, AerospikeCluster.NAMESPACE, null, (key, record) -> {
                Map<?, ?> marks = record.getMap("marks");
                if (record.getString("key").startsWith(PREFIX)) {
                    count.addAndGet(1L + (marks == null ? 0 : marks.size()));
                }
            });
            return count.get();
        };
        return new SoakedStore(aerospike.uri(), census, List.of(client, aerospike));
    }

    private static SoakedStore hbase() throws IOException {
        HBaseCluster hbase = HBaseCluster.start();
        var configuration = HBaseConfiguration.create();
        configuration.set(HConstants.ZOOKEEPER_QUORUM, hbase.address());
        configuration.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 3);
        var connection = ConnectionFactory.createConnection(configuration);
        Callable<Long> census = () -> {
            long count = 0;
            try (Table table = connection.getTable(TableName.valueOf("counters"));
                    ResultScanner rows = table.getScanner(new Scan())) {
                for (Result row : rows) {
                    if (new String(row.getRow(), UTF_8).startsWith(PREFIX, "00:".length())) {
                        count += 1 + row.getFamilyMap("m".getBytes(UTF_8)).size();
                    }
                }
            }
            return count;
        };
        return new SoakedStore(hbase.uri(), census, List.of(connection, hbase));
    }
}
