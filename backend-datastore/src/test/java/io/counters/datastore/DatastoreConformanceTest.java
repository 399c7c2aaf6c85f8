package io.counters.datastore;

import io.counters.spi.Store;
import io.counters.tck.StoreConformance;

/** On the emulator that takes locks, as the service does by default. */
class DatastoreConformanceTest extends StoreConformance {
    @Override
    protected Store openStore() {
        return Emulator.open(Emulator.PESSIMISTIC.server().uri());
    }
}
