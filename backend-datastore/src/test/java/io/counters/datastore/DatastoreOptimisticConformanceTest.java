package io.counters.datastore;

import io.counters.spi.Store;
import io.counters.tck.StoreConformance;

class DatastoreOptimisticConformanceTest extends StoreConformance {
    @Override
    protected Store openStore() {
        return Emulator.open(Emulator.OPTIMISTIC.server().uri());
    }
}
