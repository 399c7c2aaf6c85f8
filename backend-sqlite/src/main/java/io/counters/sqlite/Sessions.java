package io.counters.sqlite;

import io.counters.spi.Deadline;
import java.sql.SQLException;

/** Where connections come from. Thread-safe. */
sealed interface Sessions extends AutoCloseable permits OwnSessions, BorrowedSessions {
    Session take(Deadline deadline) throws SQLException, InterruptedException;

    /** Takes back a session whose transaction has ended well. Any other is closed instead. */
    void release(Session session);

    @Override
    void close();
}
