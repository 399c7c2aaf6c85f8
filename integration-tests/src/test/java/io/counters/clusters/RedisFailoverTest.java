package io.counters.clusters;

import io.counters.servers.RedisSentinels;
import org.junit.jupiter.api.Test;

class RedisFailoverTest {
    @Test
    void sentinelsLoseOnlyWhatTheReplicaHadNotReceived() {
        try (var redis = RedisSentinels.builder().durable().start();
                var failover = new Failover(new Replica(redis))) {
            failover.checkAsynchronous();
        }
    }

    private record Replica(RedisSentinels redis) implements Failover.Replication {
        @Override
        public String uri() {
            return redis.uri();
        }

        @Override
        public void cut() {
            redis.awaitReplication();
            redis.cutReplication();
        }

        @Override
        public void killPrimary() {
            redis.kill(0);
        }

        @Override
        public void promote() {
            redis.awaitPrimary(1);
        }
    }
}
