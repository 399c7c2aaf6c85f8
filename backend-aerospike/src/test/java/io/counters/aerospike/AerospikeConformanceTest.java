package io.counters.aerospike;

import io.counters.spi.Store;
import io.counters.tck.StoreConformance;

class AerospikeConformanceTest extends StoreConformance {
    @Override
    protected Store openStore() {
        return TestCluster.open(TestCluster.get().uri());
    }
}
