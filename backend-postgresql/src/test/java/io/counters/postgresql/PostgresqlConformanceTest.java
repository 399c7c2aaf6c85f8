package io.counters.postgresql;

import io.counters.spi.Store;
import io.counters.tck.StoreConformance;

class PostgresqlConformanceTest extends StoreConformance {
    @Override
    protected Store openStore() {
        return OnSchema.open(OnSchema.SERVER.get().uri());
    }
}
