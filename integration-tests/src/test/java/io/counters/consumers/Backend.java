package io.counters.consumers;

import io.counters.servers.AerospikeCluster;
import io.counters.servers.DatastoreEmulator;
import io.counters.servers.EtcdCluster;
import io.counters.servers.HBaseCluster;
import io.counters.servers.Memcached;
import io.counters.servers.PostgresqlServer;
import io.counters.servers.RedisServer;
import io.counters.servers.SharedServer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** What an application can keep its counters in: the artifacts that it needs, and the variables that point it there. */
enum Backend {
    MEMORY("counters-core"),
    SQLITE("backend-sqlite"),
    POSTGRESQL("backend-postgresql"),
    REDIS("backend-redis"),
    ETCD("backend-etcd"),
    ETCD_TLS("backend-etcd"),
    AEROSPIKE("backend-aerospike"),
    HBASE("backend-hbase"),
    DATASTORE("backend-datastore"),
    MEMCACHED("cache-memcached");

    static final SharedServer<PostgresqlServer> POSTGRESQL_SERVER = SharedServer.of(PostgresqlServer::start);
    private static final SharedServer<RedisServer> REDIS_SERVER = SharedServer.of(RedisServer::start);
    private static final SharedServer<EtcdCluster> ETCD_SERVER = SharedServer.of(EtcdCluster::start);
    private static final SharedServer<EtcdCluster> ETCD_TLS_SERVER =
            SharedServer.of(() -> EtcdCluster.builder().tls().start());
    private static final SharedServer<AerospikeCluster> AEROSPIKE_SERVER = SharedServer.of(AerospikeCluster::start);
    private static final SharedServer<HBaseCluster> HBASE_SERVER = SharedServer.of(HBaseCluster::start);
    private static final SharedServer<DatastoreEmulator> DATASTORE_SERVER =
            SharedServer.of(DatastoreEmulator::pessimistic);
    private static final SharedServer<Memcached> MEMCACHED_SERVER = SharedServer.of(Memcached::start);

    final String artifact;

    Backend(String artifact) {
        this.artifact = artifact;
    }

    static List<String> artifacts() {
        return Stream.of(values()).map(backend -> backend.artifact).distinct().toList();
    }

    /** The stores that must not be skipped, in lower case. */
    private static List<String> required() {
        return Pattern.compile("[\\s,]+")
                .splitAsStream(System.getenv().getOrDefault("REQUIRED_STORES", ""))
                .filter(name -> !name.isEmpty())
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
    }

    static void stopServers() {
        List.of(
                        POSTGRESQL_SERVER,
                        REDIS_SERVER,
                        ETCD_SERVER,
                        ETCD_TLS_SERVER,
                        AEROSPIKE_SERVER,
                        HBASE_SERVER,
                        DATASTORE_SERVER,
                        MEMCACHED_SERVER)
                .forEach(SharedServer::close);
    }

    private String store() {
        return artifact.equals("counters-core") ? "memory" : artifact.substring(artifact.indexOf('-') + 1);
    }

    /** Starts the server if need be, and returns the variables for one run in a namespace of its own. */
    Map<String, String> variables() {
        String namespace = UUID.randomUUID().toString();
        // The first call may wait for HBase to create its table, beside other JVMs that are starting.
        var variables = new HashMap<>(Map.of("COUNTERS_NAMESPACE", namespace, "COUNTERS_TIMEOUT", "2m"));
        try {
            variables.putAll(connection(namespace));
        } catch (TestAbortedException e) {
            if (required().contains(store())) {
                throw new AssertionError("REQUIRED_STORES names " + store() + ", but " + e.getMessage(), e);
            }
            throw e;
        }
        return variables;
    }

    private Map<String, String> connection(String namespace) {
        return switch (this) {
            case MEMORY -> Map.of("COUNTERS_URI", "memory:");
            case SQLITE -> Map.of("COUNTERS_URI", "sqlite:" + namespace + ".db");
            case POSTGRESQL -> Map.of("COUNTERS_URI", POSTGRESQL_SERVER.get().uri());
            case REDIS -> Map.of("COUNTERS_URI", REDIS_SERVER.get().uri());
            case ETCD -> Map.of("COUNTERS_URI", ETCD_SERVER.get().uri());
            case ETCD_TLS -> {
                EtcdCluster etcd = ETCD_TLS_SERVER.get();
                yield Map.of(
                        "COUNTERS_URI", "etcd://" + etcd.address(),
                        "COUNTERS_TLS", "true",
                        "COUNTERS_TLS_CA", etcd.certificates().ca().toString(),
                        "COUNTERS_TLS_CERT",
                                etcd.certificates().clientCertificate().toString(),
                        "COUNTERS_TLS_KEY", etcd.certificates().clientKey().toString());
            }
            case AEROSPIKE -> Map.of("COUNTERS_URI", AEROSPIKE_SERVER.get().uri());
            case HBASE -> Map.of("COUNTERS_URI", HBASE_SERVER.get().uri());
            case DATASTORE -> Map.of("COUNTERS_URI", DATASTORE_SERVER.get().uri());
            case MEMCACHED ->
                Map.of(
                        "COUNTERS_URI",
                        "memory:",
                        "COUNTERS_CACHE",
                        MEMCACHED_SERVER.get().uri());
        };
    }
}
