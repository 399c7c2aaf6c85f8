package io.counters.bench.clients;

import io.counters.bench.load.Contender;
import io.counters.spi.StoreUri;

/** The stores, each with its plain use. */
public enum Backend {
    ETCD("etcd"),
    AEROSPIKE("Aerospike"),
    HBASE("HBase"),
    DATASTORE("Datastore"),
    SQLITE("SQLite"),
    MEMORY("memory");

    private final String title;

    Backend(String title) {
        this.title = title;
    }

    public Contender baseline(String uri) {
        StoreUri parsed = StoreUri.parse(uri);
        return new Contender("baseline", () -> switch (this) {
            case ETCD -> new PlainEtcd(parsed);
            case AEROSPIKE -> new PlainAerospike(parsed);
            case HBASE -> new PlainHBase(parsed);
            case DATASTORE -> new PlainDatastore(parsed);
            case SQLITE -> new PlainSqlite(parsed);
            case MEMORY -> throw new IllegalArgumentException("The memory store has no baseline");
        });
    }

    @Override
    public String toString() {
        return title;
    }
}
