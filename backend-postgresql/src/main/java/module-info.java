/** The PostgreSQL store of counters. */
@SuppressWarnings("requires-automatic") // The driver names its module in its manifest.
module io.counters.postgresql {
    requires transitive io.counters.core;
    requires transitive io.counters.jdbc;
    // The driver checks host names with it, and as an automatic module cannot say so.
    requires java.naming;
    requires org.postgresql.jdbc;
    requires static org.checkerframework.checker.qual;

    exports io.counters.postgresql;
    exports io.counters.postgresql.tls to
            org.postgresql.jdbc;

    provides io.counters.spi.StoreProvider with
            io.counters.postgresql.PostgresqlProvider;
}
