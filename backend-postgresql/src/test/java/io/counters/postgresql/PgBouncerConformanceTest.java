package io.counters.postgresql;

import io.counters.spi.Store;
import io.counters.tck.StoreConformance;

class PgBouncerConformanceTest extends StoreConformance {
    @Override
    protected Store openStore() {
        return Schema.open(Schema.BOUNCER.get().uri());
    }
}
