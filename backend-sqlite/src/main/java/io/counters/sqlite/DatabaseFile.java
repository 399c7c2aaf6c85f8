package io.counters.sqlite;

import io.counters.jdbc.Session;
import io.counters.jdbc.Sessions;
import io.counters.spi.Deadline;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.sqlite.SQLiteConfig;

/** A file that the store opens itself. Thread-safe. */
final class DatabaseFile implements Sessions.Source {
    private final Path file;
    private volatile boolean hasTables;

    DatabaseFile(Path file) {
        this.file = file;
    }

    /** Returns true if there is nothing to read yet, and reading would only create the file or the tables. */
    boolean isBlank(Sessions sessions, Deadline deadline) throws SQLException, InterruptedException {
        if (hasTables) {
            return false;
        }
        if (Files.notExists(file)) {
            // A path at which no writer could create the file is a mistake, which opening it reports.
            Path folder = file.getParent();
            return folder != null && Files.isDirectory(folder) && Files.isWritable(folder);
        }
        Session session = sessions.take(deadline);
        boolean found;
        try {
            found = Statements.tablesExist(session);
        } catch (SQLException | RuntimeException e) {
            sessions.discard(session);
            throw e;
        }
        sessions.release(session);
        if (found) {
            hasTables = true;
        }
        return !found;
    }

    @Override
    public Session open(Deadline deadline, Consumer<Session> ifLate) throws SQLException {
        SQLiteConfig config = new SQLiteConfig();
        config.setBusyTimeout(0);
        config.setGetGeneratedKeys(false);
        try {
            // As a URI, so that the driver reads no part of the file's name as an option.
            return new Session(config.createConnection("jdbc:sqlite:" + file.toUri()));
        } catch (UnsatisfiedLinkError e) {
            throw Failures.noNativeLibrary(e);
        }
    }
}
