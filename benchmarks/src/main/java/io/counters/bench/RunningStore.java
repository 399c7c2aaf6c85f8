package io.counters.bench;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.counters.bench.clients.Backend;
import io.counters.servers.AerospikeCluster;
import io.counters.servers.DatastoreEmulator;
import io.counters.servers.EtcdCluster;
import io.counters.servers.HBaseCluster;
import io.counters.servers.PostgresqlServer;
import io.counters.servers.RedisServer;
import io.counters.servers.Server;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/**
 * An empty store on this machine.
 *
 * @param uri opens it
 * @param stop ends its server and deletes its data
 */
record RunningStore(String uri, Closeable stop) implements Closeable {
    private static final Duration DELAY = Duration.ofMillis(2);

    static RunningStore start(Backend store, boolean delayed) throws IOException {
        return switch (store) {
            case ETCD -> of(EtcdCluster.start(), delayed);
            case AEROSPIKE ->
                of(delayed ? AerospikeCluster.builder().behindProxy().start() : AerospikeCluster.start(), delayed);
            case HBASE -> of(delayed ? HBaseCluster.builder().behindProxy().start() : HBaseCluster.start(), delayed);
            // The other emulator takes locks, under which the baseline all but stops.
            case DATASTORE -> of(DatastoreEmulator.optimistic(), delayed);
            case SQLITE -> {
                Path folder = Files.createTempDirectory("counters-sqlite-");
                yield new RunningStore(
                        "sqlite:" + folder.resolve("counters.db"),
                        () -> MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE));
            }
            // Sixteen clients of each contender, each with its pool.
            case POSTGRESQL ->
                of(PostgresqlServer.builder().settings("max_connections=700").start(), delayed);
            case REDIS -> of(RedisServer.builder().durable().start(), delayed);
            case REDIS_IN_MEMORY -> of(RedisServer.start(), delayed);
            case MEMORY -> new RunningStore("memory:", () -> {});
        };
    }

    private static RunningStore of(Server server, boolean delayed) {
        if (delayed) {
            server.proxy().delay(DELAY);
        }
        return new RunningStore(delayed ? server.uri(server.proxy()) : server.uri(), server::close);
    }

    @Override
    public void close() throws IOException {
        stop.close();
    }
}
