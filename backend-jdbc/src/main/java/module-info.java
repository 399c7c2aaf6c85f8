/** What the SQL backends of counters share. */
module io.counters.jdbc {
    requires transitive io.counters.support;
    requires transitive java.sql;

    exports io.counters.jdbc;
}
