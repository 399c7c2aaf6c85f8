/** The SQLite store of counters. */
module io.counters.sqlite {
    requires transitive io.counters.core;
    requires transitive io.counters.jdbc;
    requires transitive java.sql;
    requires org.slf4j;
    requires org.xerial.sqlitejdbc;

    exports io.counters.sqlite;

    provides io.counters.spi.StoreProvider with
            io.counters.sqlite.SqliteProvider;
}
