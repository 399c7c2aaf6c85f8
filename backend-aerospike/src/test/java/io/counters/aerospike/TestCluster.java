package io.counters.aerospike;

import com.aerospike.client.AerospikeClient;
import io.counters.Counters;
import io.counters.core.DistributedCounters;
import io.counters.servers.AerospikeCluster;
import io.counters.servers.SharedServer;
import io.counters.spi.Deadline;
import io.counters.spi.Store;
import io.counters.spi.StoreUri;
import java.time.Duration;

/** The one node that the tests share, and ways to reach it. */
final class TestCluster {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final SharedServer<AerospikeCluster> server = SharedServer.of(AerospikeCluster::start);

    private TestCluster() {}

    static AerospikeCluster get() {
        return server.get();
    }

    static Store open(String uri) {
        return new AerospikeStoreProvider().open(StoreUri.parse(uri));
    }

    static Counters counters(String uri) {
        return DistributedCounters.builder().uri(uri).timeout(PATIENCE).build();
    }

    static AerospikeClient client() {
        return new AerospikeClient("127.0.0.1", get().port());
    }

    static Deadline soon() {
        return Deadline.after(PATIENCE);
    }
}
