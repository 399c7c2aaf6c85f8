package io.counters.upgrade;

import io.counters.servers.RedisServer;
import io.counters.servers.SharedServer;
import org.junit.jupiter.api.AutoClose;

class RedisUpgradeTest extends BackupAndMove {
    @AutoClose
    private final SharedServer<RedisServer> server = SharedServer.of(RedisServer::start);

    @Override
    String uri() {
        return server.get().uri();
    }

    @Override
    boolean releaseHasBackend() {
        return false;
    }
}
