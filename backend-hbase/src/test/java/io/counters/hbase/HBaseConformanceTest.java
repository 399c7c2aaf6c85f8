package io.counters.hbase;

import io.counters.spi.Store;
import io.counters.tck.StoreConformance;

class HBaseConformanceTest extends StoreConformance {
    @Override
    protected Store openStore() {
        return TestCluster.ready(TestCluster.open(TestCluster.uri()));
    }
}
