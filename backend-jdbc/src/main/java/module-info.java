/** What the SQL backends of counters share. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"}) // The jar of io.counters.support is one.
module io.counters.jdbc {
    requires transitive io.counters;
    requires transitive io.counters.support;
    requires transitive java.sql;

    exports io.counters.jdbc;
}
