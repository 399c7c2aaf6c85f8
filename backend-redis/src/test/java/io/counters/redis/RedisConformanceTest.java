package io.counters.redis;

import io.counters.spi.Store;
import io.counters.tck.StoreConformance;

class RedisConformanceTest extends StoreConformance {
    @Override
    protected Store openStore() {
        return Fixtures.open(Fixtures.REDIS.get().uri());
    }
}
