package io.counters.upgrade;

import io.counters.servers.DatastoreEmulator;
import io.counters.servers.SharedServer;
import org.junit.jupiter.api.AutoClose;

class DatastoreUpgradeTest extends RollingUpgrade {
    @AutoClose
    private final SharedServer<DatastoreEmulator> server = SharedServer.of(DatastoreEmulator::pessimistic);

    @Override
    String uri() {
        return server.get().uri();
    }
}
