/** The contracts of counters, and the SPI that stores and caches implement. */
module io.counters {
    requires static transitive org.jspecify;

    exports io.counters;
    exports io.counters.spi;
}
