package io.counters.etcd;

import io.counters.spi.Store;
import io.counters.tck.StoreConformance;

class EtcdConformanceTest extends StoreConformance {
    @Override
    protected Store openStore() {
        return Fixtures.open(Fixtures.ETCD.get().uri());
    }
}
