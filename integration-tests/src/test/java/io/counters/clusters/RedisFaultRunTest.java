package io.counters.clusters;

import io.counters.StoreRejectedException;
import io.counters.servers.RedisServer;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

@OnLinux
class RedisFaultRunTest {
    @AutoClose
    private RedisServer redis;

    @Test
    void countsRightThroughFaults() throws Exception {
        redis = RedisServer.builder().durable().start();
        var network = new Network(redis.proxy());
        var signals = new Signals(redis);
        List<Fault> faults = List.of(
                network.lostReplies(50),
                network.lateReplies(18),
                network.lateRequests(18),
                network.blackHole(4),
                signals.freeze(36),
                signals.longFreeze(4),
                signals.kill(40),
                signals.longKill(4),
                new Fault("flushed scripts", 20, clients -> clients.strike(() -> redis.command("SCRIPT", "FLUSH"))),
                new Fault("full memory", 6, this::fill));
        new FaultRun("redis", redis.uri(redis.proxy()), 45, faults).check();
    }

    private void fill(Clients clients) throws InterruptedException {
        clients.strike(() -> redis.command("CONFIG", "SET", "maxmemory", "1"));
        clients.expectReadOnly(StoreRejectedException.class);
        redis.command("CONFIG", "SET", "maxmemory", "0");
    }
}
