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
    POSTGRESQL("PostgreSQL"),
    REDIS("Redis"),
    /** Redis with no persistence. */
    REDIS_IN_MEMORY("Redis-in-memory"),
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
            case POSTGRESQL -> new PlainPostgresql(parsed);
            case REDIS, REDIS_IN_MEMORY -> RedissonPeer.blocking(uri);
            case MEMORY -> throw new IllegalArgumentException("The memory store has no baseline");
        });
    }

    public boolean isRedis() {
        return this == REDIS || this == REDIS_IN_MEMORY;
    }

    @Override
    public String toString() {
        return title;
    }
}
