package io.counters.bench.parts;

import static io.counters.bench.clients.Backend.AEROSPIKE;
import static io.counters.bench.clients.Backend.DATASTORE;
import static io.counters.bench.clients.Backend.ETCD;
import static io.counters.bench.clients.Backend.HBASE;
import static io.counters.bench.clients.Backend.MEMORY;
import static io.counters.bench.clients.Backend.POSTGRESQL;
import static io.counters.bench.clients.Backend.REDIS;
import static io.counters.bench.clients.Backend.REDIS_IN_MEMORY;
import static io.counters.bench.clients.Backend.SQLITE;

import io.counters.bench.clients.Backend;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** The benchmarks, in the order in which they run on a store. The first warms the JVM for the rest. */
public enum Part {
    TABLE(Baselines::direct, Setting.DIRECT, EnumSet.range(ETCD, REDIS_IN_MEMORY)),
    MANY(ManyCounters::run, Setting.DIRECT, EnumSet.range(ETCD, REDIS_IN_MEMORY)),
    QUIET(QuietName::run, Setting.DIRECT, EnumSet.of(ETCD, AEROSPIKE, HBASE, SQLITE)),
    ASYNC(AsyncAdds::run, Setting.DIRECT, EnumSet.of(ETCD)),
    WAKE(WakeUp::run, Setting.DIRECT, EnumSet.range(ETCD, REDIS)),
    // Before the parts that leave a large store behind, and after those that its use of Netty could slow.
    PEERS(Peers::run, Setting.DIRECT, EnumSet.of(ETCD)),
    SUMS(Sums::run, Setting.DIRECT, EnumSet.range(ETCD, SQLITE)),
    WAITERS(ManyWaiters::run, Setting.DIRECT, EnumSet.range(ETCD, SQLITE)),
    KEYED(KeyedCalls::run, Setting.DIRECT, EnumSet.of(ETCD, AEROSPIKE, HBASE)),
    TASKS(ManyTasks::run, Setting.DIRECT, EnumSet.of(AEROSPIKE, HBASE, DATASTORE)),
    BUCKETS(TokenBuckets::run, Setting.DIRECT, EnumSet.of(POSTGRESQL, REDIS)),
    HOLDS(ManyHolds::run, Setting.DIRECT, EnumSet.allOf(Backend.class)),
    // The Datastore emulator copies all that it holds whenever two commits to one entity overlap.
    CLIENTS(ShortLivedClients::run, Setting.EMPTY, EnumSet.range(ETCD, SQLITE)),
    SHARDS(SlowShards::run, Setting.DIRECT, EnumSet.of(MEMORY)),
    MILLION(MillionCounters::run, Setting.SMALL_HEAP, EnumSet.of(SQLITE)),
    BACKUP(Backup::run, Setting.SMALL_HEAP, EnumSet.of(ETCD)),
    NETWORK(Baselines::delayed, Setting.DELAYED, EnumSet.range(ETCD, DATASTORE)),
    JOB(ShardedLatch::run, Setting.DELAYED, EnumSet.of(HBASE)),
    // In a JVM of its own, or today's library would start warmer than the release.
    RELEASE(LastRelease::run, Setting.COLD_JVM, EnumSet.range(ETCD, SQLITE));

    /** Parts with the same setting share a server and a client JVM. */
    public enum Setting {
        DIRECT,
        EMPTY,
        SMALL_HEAP,
        DELAYED,
        COLD_JVM
    }

    interface Benchmark {
        void run(Trial trial) throws Exception;
    }

    private final Benchmark benchmark;
    private final Setting setting;
    private final Set<Backend> stores;

    Part(Benchmark benchmark, Setting setting, Set<Backend> stores) {
        this.benchmark = benchmark;
        this.setting = setting;
        this.stores = stores;
    }

    public boolean runs(Backend store, Setting within) {
        return stores.contains(store) && setting == within;
    }

    Benchmark benchmark() {
        return benchmark;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
