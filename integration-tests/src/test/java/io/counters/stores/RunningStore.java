package io.counters.stores;

import io.counters.servers.AerospikeCluster;
import io.counters.servers.DatastoreEmulator;
import io.counters.servers.EtcdCluster;
import io.counters.servers.HBaseCluster;
import io.counters.servers.PostgresqlServer;
import io.counters.servers.RedisServer;
import io.counters.servers.Server;
import java.nio.file.Path;
import java.util.List;

/** A real store of one node, by the name that the scripts give it. */
public record RunningStore(String uri, Runnable stop) implements AutoCloseable {
    /** Returns the names in the system property {@code stores}, which the scripts set, or else SQLite's. */
    public static List<String> chosen() {
        return List.of(System.getProperty("stores", "sqlite").split(" "));
    }

    /** Starts the store, or aborts the test if its server is missing. SQLite's file goes into the folder. */
    public static RunningStore start(String name, Path folder) {
        return switch (name) {
            case "sqlite" -> new RunningStore("sqlite:" + folder.resolve("counters.db"), () -> {});
            case "postgresql" -> of(PostgresqlServer.start());
            case "redis" -> of(RedisServer.start());
            case "etcd" -> of(EtcdCluster.start());
            case "aerospike" -> of(AerospikeCluster.start());
            case "hbase" -> of(HBaseCluster.start());
            case "datastore" -> of(DatastoreEmulator.optimistic());
            default -> throw new IllegalArgumentException("No store has the name '" + name + "'");
        };
    }

    private static RunningStore of(Server server) {
        return new RunningStore(server.uri(), server::close);
    }

    @Override
    public void close() {
        stop.run();
    }
}
