package io.counters.upgrade;

import io.counters.servers.PostgresqlServer;
import io.counters.servers.SharedServer;
import org.junit.jupiter.api.AutoClose;

class PostgresqlUpgradeTest extends BackupAndMove {
    @AutoClose
    private final SharedServer<PostgresqlServer> server = SharedServer.of(PostgresqlServer::start);

    @Override
    String uri() {
        return server.get().uri();
    }

    @Override
    boolean releaseHasBackend() {
        return false;
    }
}
