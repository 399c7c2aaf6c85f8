/** What the backends of counters share. */
module io.counters.support {
    requires transitive io.counters;
    requires com.github.benmanes.caffeine;
    requires org.slf4j;

    exports io.counters.support;
}
