package io.counters.sqlite;

import io.counters.spi.Deadline;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.sqlite.SQLiteConfig;

/** Connections to a file, kept open with their prepared statements. */
final class OwnSessions implements Sessions {
    private final Path file;
    private final Deque<Session> idle = new ConcurrentLinkedDeque<>();
    private volatile boolean closed;

    OwnSessions(Path file) {
        this.file = file;
    }

    @Override
    public Session take(Deadline deadline) throws SQLException {
        Session session = idle.poll();
        if (session != null) {
            return session;
        }
        SQLiteConfig config = new SQLiteConfig();
        config.setBusyTimeout(0);
        config.setGetGeneratedKeys(false);
        // As a URI, so that the driver reads no part of the file's name as an option.
        return new Session(config.createConnection("jdbc:sqlite:" + file.toUri()));
    }

    @Override
    public void release(Session session) {
        // The latest goes first: its page cache is still good.
        idle.push(session);
        if (closed) {
            close();
        }
    }

    @Override
    public void close() {
        closed = true;
        for (Session session = idle.poll(); session != null; session = idle.poll()) {
            session.close();
        }
    }
}
