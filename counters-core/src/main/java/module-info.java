/** The algorithms of counters, and {@link io.counters.core.DistributedCounters}, which opens a client. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"})
module io.counters.core {
    requires transitive io.counters;
    requires transitive micrometer.core;
    requires com.github.benmanes.caffeine;
    requires dev.failsafe.core;
    requires org.slf4j;

    exports io.counters.core;

    uses io.counters.spi.StoreProvider;
    uses io.counters.spi.CacheProvider;

    provides io.counters.spi.StoreProvider with
            io.counters.core.memory.MemoryProvider;
}
