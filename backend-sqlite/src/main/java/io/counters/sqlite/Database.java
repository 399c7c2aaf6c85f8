package io.counters.sqlite;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.counters.CountersException;
import io.counters.StoreUnavailableException;
import io.counters.spi.Deadline;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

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

    private final Sessions sessions;
    private final Semaphore readers = new Semaphore(4, true);
    private volatile boolean closed;
    private long turnBegan = System.nanoTime();
    private long lastWriteEnded = turnBegan;

    /** The body of a transaction. */
    interface Work<T> {
        T run(Session session) throws SQLException;
    }

    private interface Attempt<T> {
        T run() throws SQLException;
    }

    Database(Sessions sessions) {
        this.sessions = sessions;
    }

    /** Returns whether nothing has been written yet, without creating the file or its tables. */
    boolean isBlank(Deadline deadline) {
        try {
            return untilNotBusy(deadline, () -> sessions.areBlank(deadline));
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
            throw Failures.translate(e, committing);
        } catch (InterruptedException e) {
            throw interrupted(e);
        } finally {
            if (session != null) {
                session.abort();
            }
        }
    }

    private void begin(Session session, boolean writes, Deadline deadline) throws SQLException, InterruptedException {
        untilNotBusy(deadline, () -> {
            session.setUp();
            return session.update(writes ? "BEGIN IMMEDIATE" : "BEGIN");
        });
    }

    private <T> T untilNotBusy(Deadline deadline, Attempt<T> attempt) throws SQLException, InterruptedException {
        long began = System.nanoTime();
        while (true) {
            checkOpen();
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

    private void checkOpen() {
        if (closed) {
            throw Failures.closed();
        }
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
