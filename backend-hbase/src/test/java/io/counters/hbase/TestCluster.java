package io.counters.hbase;

import static org.awaitility.Awaitility.await;

import io.counters.Counters;
import io.counters.StoreUnavailableException;
import io.counters.core.DistributedCounters;
import io.counters.servers.HBaseCluster;
import io.counters.servers.SharedServer;
import io.counters.spi.Deadline;
import io.counters.spi.Store;
import io.counters.spi.StoreUri;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.awaitility.core.ConditionFactory;

/** The one cluster of this module's tests, which ends with the JVM, and the ways into it. */
final class TestCluster {
    static final TableName TABLE = TableName.valueOf("counters");
    static final Duration PATIENCE = Duration.ofSeconds(90);

    private static final SharedServer<HBaseCluster> SERVER = SharedServer.of(() ->
            HBaseCluster.builder().regionServers(2).behindProxy().offeringTls().start());
    private static AsyncConnection connection;

    private TestCluster() {}

    static HBaseCluster server() {
        return SERVER.get();
    }

    static String uri() {
        return server().uri() + "?splits=2";
    }

    /** Opens a store without connecting. */
    static Store open(String uri) {
        return new HBaseProvider().open(StoreUri.parse(uri));
    }

    /** Returns the store once its table answers. */
    static Store ready(Store store) {
        retried(() -> store.cells("nothing", Optional.empty(), soon()));
        return store;
    }

    /** Returns an application's connection with HBase's own retries on, once {@link #TABLE} exists. */
    static synchronized AsyncConnection connection() {
        if (connection == null) {
            ready(open(uri())).close();
            connection = connect(server());
        }
        return connection;
    }

    static AsyncConnection connect(HBaseCluster cluster) {
        return ConnectionFactory.createAsyncConnection(configuration(cluster)).join();
    }

    static Configuration configuration(HBaseCluster cluster) {
        Configuration configuration = HBaseConfiguration.create();
        configuration.set(HConstants.ZOOKEEPER_QUORUM, cluster.address());
        return configuration;
    }

    static AsyncTable<?> table() {
        return connection().getTable(TABLE);
    }

    static void putByHand(byte[] row, String column, String text) {
        byte[][] parts = CellUtil.parseColumn(Bytes.toBytes(column));
        table().put(new Put(row).addColumn(parts[0], parts[1], Bytes.toBytes(text)))
                .join();
    }

    /** Returns each column of a row as {@code family:qualifier=value}. */
    static List<String> dump(byte[] row) {
        return Arrays.stream(table().get(new Get(row)).join().rawCells())
                .map(column -> Bytes.toString(CellUtil.cloneFamily(column)) + ":"
                        + Bytes.toString(CellUtil.cloneQualifier(column)) + "="
                        + Bytes.toString(CellUtil.cloneValue(column)))
                .toList();
    }

    static Store borrowed() {
        return ready(HBaseStore.using(connection(), TABLE));
    }

    static Counters client(Store store, String namespace) {
        return DistributedCounters.builder()
                .store(store)
                .namespace(namespace)
                .timeout(PATIENCE)
                .build();
    }

    static String uniqueName() {
        return "t" + UUID.randomUUID().toString().substring(0, 8);
    }

    static Deadline soon() {
        return Deadline.after(PATIENCE);
    }

    static ConditionFactory eventually() {
        return await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .ignoreException(StoreUnavailableException.class);
    }

    /** Repeats a request that certainly had no effect, as core does. */
    static <T> T retried(Supplier<T> request) {
        return eventually().until(request::get, answer -> true);
    }
}
