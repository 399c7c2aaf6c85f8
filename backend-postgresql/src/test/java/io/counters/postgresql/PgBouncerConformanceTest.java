package io.counters.postgresql;

import io.counters.spi.Store;
import io.counters.tck.StoreConformance;

class PgBouncerConformanceTest extends StoreConformance {
    @Override
    protected Store openStore() {
        return OnSchema.open(OnSchema.BOUNCER.get().uri());
    }
}
