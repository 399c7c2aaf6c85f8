package io.counters.sqlite;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.counters.CountersException;
import io.counters.StoreUnavailableException;
import io.counters.jdbc.Connector;
import io.counters.jdbc.Session;
import io.counters.jdbc.Sessions;
import io.counters.spi.Deadline;
import io.counters.support.StoreFailures;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Runs transactions by a deadline. Thread-safe.
 *
 * <p>SQLite keeps no queue for its write lock, and its own busy handler sleeps longer the longer it has waited, which
 * starves whoever came first. So that handler is off: every waiter tries equally often, and a writer that has had the
 * lock to itself for a while leaves it free for a moment.
 */
final class Database implements AutoCloseable {
    private static final long PAUSE_NANOS = Duration.ofMillis(1).toNanos();
    private static final long TURN_NANOS = Duration.ofMillis(40).toNanos();

    private static final int READERS = 4;

    /** One for each reader, and the writer's. */
    private static final int CONNECTIONS = READERS + 1;

    private final Sessions sessions;
    private final @Nullable DatabaseFile file;
    private final Semaphore readers = new Semaphore(READERS, true);
    private long turnBegan = System.nanoTime();
    private long lastWriteEnded = turnBegan;

    /** The body of a transaction. */
    interface Work<T> {
        T run(Session session) throws SQLException;
    }

    private interface Attempt<T> {
        T run() throws SQLException, InterruptedException;
    }

    private Database(Sessions sessions, @Nullable DatabaseFile file) {
        this.sessions = sessions;
        this.file = file;
    }

    static Database at(Path path) {
        DatabaseFile file = new DatabaseFile(path);
        return new Database(Sessions.kept(file, CONNECTIONS), file);
    }

    static Database using(DataSource source) {
        Connector borrower = new Connector("counters-sqlite-borrower", 2, source::getConnection);
        return new Database(Sessions.borrowed(borrower, CONNECTIONS), null);
    }

    /**
     * Returns whether nothing has been written yet, without creating the file or its tables. The application's database
     * never counts as blank, so that a first read, such as a health check's, shows whether it will do.
     */
    private boolean isBlank(Deadline deadline) {
        try {
            return untilNotBusy(deadline, () -> file != null && file.isBlank(sessions, deadline));
        } catch (SQLException e) {
            throw Failures.translate(e, false);
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    /** Runs the work on one snapshot, whoever has the write lock. */
    <T> T read(Deadline deadline, T ifBlank, Work<T> work) {
        try {
            if (!readers.tryAcquire(deadline.remainingMillis(), MILLISECONDS)) {
                throw new StoreUnavailableException("earlier reads did not end in time");
            }
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
        try {
            return isBlank(deadline) ? ifBlank : transact(false, deadline, work);
        } finally {
            readers.release();
        }
    }

    /** Runs the work, at most once, under the write lock. One thread at a time calls this. */
    <T> T write(Deadline deadline, Work<T> work) {
        if (lastWriteEnded - turnBegan > TURN_NANOS) {
            LockSupport.parkNanos(lastWriteEnded + PAUSE_NANOS - System.nanoTime());
            turnBegan = System.nanoTime();
        }
        T result = transact(true, deadline, session -> {
            if (System.nanoTime() - lastWriteEnded > PAUSE_NANOS) {
                turnBegan = System.nanoTime();
            }
            return work.run(session);
        });
        lastWriteEnded = System.nanoTime();
        return result;
    }

    private <T> T transact(boolean writes, Deadline deadline, Work<T> work) {
        Session session = null;
        boolean committing = false;
        try {
            session = sessions.take(deadline);
            begin(session, writes, deadline);
            T result = work.run(session);
            committing = writes;
            session.update("COMMIT");
            sessions.release(session);
            session = null;
            return result;
        } catch (SQLException e) {
            throw Failures.translate(e, committing);
        } catch (InterruptedException e) {
            throw interrupted(e);
        } finally {
            if (session != null) {
                abort(session);
            }
        }
    }

    private void begin(Session session, boolean writes, Deadline deadline) throws SQLException, InterruptedException {
        untilNotBusy(deadline, () -> {
            session.setUp("SQLite", Pragmas::setUp);
            return session.update(writes ? "BEGIN IMMEDIATE" : "BEGIN");
        });
    }

    private <T> T untilNotBusy(Deadline deadline, Attempt<T> attempt) throws SQLException, InterruptedException {
        long began = System.nanoTime();
        while (true) {
            sessions.requireOpen();
            try {
                return attempt.run();
            } catch (SQLException e) {
                if (!Failures.isBusy(e) || deadline.hasPassed()) {
                    throw e;
                }
            }
            // Most locks last for one commit, so the pauses start short.
            long longest = Math.min(8 * PAUSE_NANOS, PAUSE_NANOS / 4 + (System.nanoTime() - began) / 2);
            LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(longest));
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
        }
    }

    /** After a failure the driver may have discarded a prepared statement, so the session is not used again. */
    private void abort(Session session) {
        session.onClose(() -> session.once("ROLLBACK"));
        sessions.discard(session);
    }

    private static CountersException interrupted(InterruptedException e) {
        return StoreFailures.interrupted("the database", false, e);
    }

    @Override
    public void close() {
        sessions.close();
    }
}
