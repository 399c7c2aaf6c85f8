package io.counters.redis;

import io.counters.spi.Store;
import io.counters.tck.StoreConformance;

class RedisClusterConformanceTest extends StoreConformance {
    @Override
    protected Store openStore() {
        return Fixtures.open(Fixtures.CLUSTER.get().uri());
    }
}
