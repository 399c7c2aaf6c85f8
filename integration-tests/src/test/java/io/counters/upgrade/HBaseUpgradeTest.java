package io.counters.upgrade;

import io.counters.servers.HBaseCluster;
import io.counters.servers.SharedServer;
import org.junit.jupiter.api.AutoClose;

class HBaseUpgradeTest extends RollingUpgrade {
    @AutoClose
    private final SharedServer<HBaseCluster> server = SharedServer.of(HBaseCluster::start);

    @Override
    String uri() {
        return server.get().uri();
    }
}
