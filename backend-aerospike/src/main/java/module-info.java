/** Keeps counters and latches in Aerospike. */
// Aerospike's client has no module name but the one that its file name gives it.
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"})
module io.counters.aerospike {
    requires transitive io.counters.core;
    requires transitive io.counters.support;
    requires transitive aerospike.client.jdk8;
    requires com.github.benmanes.caffeine;
    requires org.slf4j;
    // The client needs it, and as an automatic module cannot say so.
    requires org.yaml.snakeyaml;

    exports io.counters.aerospike;

    provides io.counters.spi.StoreProvider with
            io.counters.aerospike.AerospikeProvider;
}
