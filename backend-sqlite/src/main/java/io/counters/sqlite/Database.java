package io.counters.sqlite;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.counters.CountersException;
import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.spi.Deadline;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/**
 * Runs transactions by a deadline, and says what a failure means. Thread-safe.
 *
 * <p>SQLite keeps no queue for its write lock, and its own busy handler sleeps longer the longer it has waited, which
 * starves whoever came first. So that handler is off: every waiter tries equally often, and a writer that has had the
 * lock to itself for a while leaves it free for a moment.
 */
final class Database implements AutoCloseable {
    private static final long PAUSE_NANOS = Duration.ofMillis(1).toNanos();
    private static final long TURN_NANOS = Duration.ofMillis(40).toNanos();

    private final Sessions sessions;
    private final Semaphore readers = new Semaphore(4, true);
    private volatile boolean closed;
    private long turnBegan = System.nanoTime();
    private long lastWriteEnded = turnBegan;

    /** The body of a transaction. */
    interface Work<T> {
        T run(Session session) throws SQLException;
    }

    Database(Sessions sessions) {
        this.sessions = sessions;
    }

    /** Runs the work on one snapshot, whoever has the write lock. */
    <T> T read(Deadline deadline, Work<T> work) {
        try {
            if (!readers.tryAcquire(deadline.remainingMillis(), MILLISECONDS)) {
                throw new StoreUnavailableException("earlier reads did not end in time");
            }
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
        try {
            return transact(false, deadline, work);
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
            checkOpen();
            session = sessions.take(deadline);
            begin(session, writes, deadline);
            T result = work.run(session);
            committing = writes;
            session.update("COMMIT");
            sessions.release(session);
            session = null;
            return result;
        } catch (SQLException e) {
            throw translate(e, committing);
        } catch (InterruptedException e) {
            throw interrupted(e);
        } finally {
            if (session != null) {
                session.abort();
            }
        }
    }

    private void begin(Session session, boolean writes, Deadline deadline) throws SQLException, InterruptedException {
        while (true) {
            try {
                session.setUp();
                session.update(writes ? "BEGIN IMMEDIATE" : "BEGIN");
                return;
            } catch (SQLException e) {
                if (primaryCode(e) != SQLiteErrorCode.SQLITE_BUSY || deadline.hasPassed()) {
                    throw e;
                }
            }
            LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(8 * PAUSE_NANOS));
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            checkOpen();
        }
    }

    private void checkOpen() {
        if (closed) {
            throw new StoreUnavailableException("the store is closed");
        }
    }

    private static CountersException translate(SQLException e, boolean committing) {
        SQLiteErrorCode code = primaryCode(e);
        // A commit that finds no room has not written its last frame. After any other failure it may have.
        if (committing && code != SQLiteErrorCode.SQLITE_FULL) {
            return new OutcomeUnknownException("the commit failed: " + e.getMessage(), e);
        }
        if (e instanceof SQLiteException failure && failure.getResultCode() == SQLiteErrorCode.SQLITE_IOERR_SHMSIZE) {
            code = SQLiteErrorCode.SQLITE_FULL;
        }
        return switch (code) {
            case SQLITE_BUSY, SQLITE_LOCKED, SQLITE_PROTOCOL ->
                new StoreUnavailableException("another connection keeps the database locked", e);
            case SQLITE_FULL -> new StoreRejectedException("the disk or the database is full; make room", e);
            case SQLITE_CANTOPEN, SQLITE_PERM, SQLITE_READONLY ->
                new StoreRejectedException(
                        "the file cannot be opened for writing; its folder must exist, and both must be writable", e);
            case SQLITE_NOTADB, SQLITE_CORRUPT ->
                new StoreRejectedException("the file is damaged, or is not a SQLite database", e);
            case SQLITE_ERROR, SQLITE_CONSTRAINT, SQLITE_MISMATCH ->
                new StoreRejectedException("the tables are not as this library made them: " + e.getMessage(), e);
            default -> new StoreUnavailableException(String.valueOf(e.getMessage()), e);
        };
    }

    private static SQLiteErrorCode primaryCode(SQLException e) {
        return e instanceof SQLiteException
                ? SQLiteErrorCode.getErrorCode(e.getErrorCode() & 0xff)
                : SQLiteErrorCode.UNKNOWN_ERROR;
    }

    private static CountersException interrupted(InterruptedException e) {
        Thread.currentThread().interrupt();
        return new StoreUnavailableException("interrupted while waiting for the database", e);
    }

    @Override
    public void close() {
        closed = true;
        sessions.close();
    }
}
