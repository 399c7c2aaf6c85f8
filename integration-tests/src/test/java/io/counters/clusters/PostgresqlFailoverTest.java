package io.counters.clusters;

import io.counters.servers.PostgresqlServer;
import org.junit.jupiter.api.Test;

class PostgresqlFailoverTest {
    @Test
    void anAsynchronousStandbyLosesOnlyWhatItHadNotReceived() {
        try (var postgresql = PostgresqlServer.builder().standby().start();
                var failover = new Failover(new Standby(postgresql))) {
            failover.checkAsynchronous();
        }
    }

    @Test
    void aSynchronousStandbyLosesNothingThatWasAcknowledged() {
        try (var postgresql = PostgresqlServer.builder().synchronousStandby().start();
                var failover = new Failover(new Standby(postgresql))) {
            failover.checkSynchronous(() -> Integer.parseInt(
                    postgresql.sql("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'")));
        }
    }

    private record Standby(PostgresqlServer postgresql) implements Failover.Replication {
        @Override
        public String uri() {
            return postgresql.uri();
        }

        @Override
        public void cut() {
            postgresql.awaitReplication();
            postgresql.cutReplication();
        }

        @Override
        public void killPrimary() {
            postgresql.kill(0);
        }

        @Override
        public void promote() {
            postgresql.promote();
        }
    }
}
