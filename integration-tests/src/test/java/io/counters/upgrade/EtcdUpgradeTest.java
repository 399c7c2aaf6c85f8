package io.counters.upgrade;

import io.counters.servers.EtcdCluster;
import io.counters.servers.SharedServer;
import org.junit.jupiter.api.AutoClose;

class EtcdUpgradeTest extends RollingUpgrade {
    @AutoClose
    private final SharedServer<EtcdCluster> server = SharedServer.of(EtcdCluster::start);

    @Override
    String uri() {
        return server.get().uri();
    }

    @Override
    String otherUri() {
        return newFile();
    }
}
