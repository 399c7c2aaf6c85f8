package io.counters.tck;

import io.counters.core.MemoryStore;
import io.counters.spi.Store;

class MemoryConformanceTest extends StoreConformance {
    private final MemoryStore memory = new MemoryStore();

    @Override
    protected Store openStore() {
        return memory;
    }
}
