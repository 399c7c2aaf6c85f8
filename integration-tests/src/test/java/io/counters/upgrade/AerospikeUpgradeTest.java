package io.counters.upgrade;

import io.counters.servers.AerospikeCluster;
import io.counters.servers.SharedServer;
import org.junit.jupiter.api.AutoClose;

class AerospikeUpgradeTest extends RollingUpgrade {
    @AutoClose
    private final SharedServer<AerospikeCluster> server = SharedServer.of(AerospikeCluster::start);

    @Override
    String uri() {
        return server.get().uri();
    }
}
