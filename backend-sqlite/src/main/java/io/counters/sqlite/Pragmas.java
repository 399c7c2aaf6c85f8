package io.counters.sqlite;

import io.counters.StoreRejectedException;
import io.counters.jdbc.Session;
import java.sql.SQLException;

/** Readies a connection. */
final class Pragmas {
    private Pragmas() {}

    /** Makes the connection durable and the tables exist. If the file is busy, this can be called again. */
    static void setUp(Session session) throws SQLException {
        WalResetFault.warnOnceIfIn(session.connection().getMetaData().getDatabaseProductVersion());
        override(session, "busy_timeout", "0");
        override(session, "synchronous", "2");
        override(session, "fullfsync", "1");
        if (!session.once("PRAGMA encoding").equals("UTF-8")
                || !session.once("PRAGMA journal_mode = WAL").equals("wal")) {
            throw new StoreRejectedException(
                    "the database must be a UTF-8 file that can use a write-ahead log, not one in memory");
        }
        for (String table : Statements.SCHEMA) {
            session.once(table);
        }
    }

    private static void override(Session session, String pragma, String value) throws SQLException {
        String before = session.once("PRAGMA " + pragma);
        if (!before.equals(value)) {
            session.once("PRAGMA " + pragma + " = " + value);
            session.onClose(() -> session.once("PRAGMA " + pragma + " = " + before));
        }
    }
}
