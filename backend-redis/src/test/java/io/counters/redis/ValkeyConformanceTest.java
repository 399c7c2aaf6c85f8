package io.counters.redis;

import io.counters.spi.Store;
import io.counters.tck.StoreConformance;

class ValkeyConformanceTest extends StoreConformance {
    @Override
    protected Store openStore() {
        return Fixtures.open(Fixtures.VALKEY.get().uri());
    }
}
