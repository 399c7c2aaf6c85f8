package io.counters.clusters;

import io.counters.servers.PostgresqlServer;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

@OnLinux
class PostgresqlFaultRunTest {
    @AutoClose
    private PostgresqlServer postgresql;

    @Test
    void countsRightThroughFaults() throws Exception {
        postgresql = PostgresqlServer.start();
        var network = new Network(postgresql.proxy());
        var signals = new Signals(postgresql);
        List<Fault> faults = List.of(
                network.lostReplies(50),
                network.lateReplies(15),
                network.lateRequests(15),
                network.blackHole(4),
                signals.freeze(36),
                signals.longFreeze(4),
                signals.kill(32),
                signals.longKill(4),
                new Fault("terminated sessions", 20, clients -> clients.strike(this::terminateSessions)),
                new Fault("frozen client", 20, PostgresqlFaultRunTest::freezeClient));
        new FaultRun("postgresql", postgresql.uri(postgresql.proxy()), 45, faults).check();
    }

    private void terminateSessions() {
        postgresql.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                + " WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()");
    }

    /** A client that held a row's lock across a round trip would now stop the others. */
    private static void freezeClient(Clients clients) throws InterruptedException {
        ClientProcess frozen = clients.any();
        clients.strike(() -> frozen.signal("STOP"));
        try {
            clients.expectServiceWithout(frozen);
        } finally {
            frozen.signal("CONT");
        }
    }
}
