package io.counters.jdbc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.counters.StoreUnavailableException;
import io.counters.spi.Deadline;
import io.counters.support.StoreFailures;
import java.sql.SQLException;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** Hands out a limited number of connections, each by its caller's deadline. Thread-safe. */
public final class Sessions implements AutoCloseable {
    private final Source source;
    private final int mostIdle;
    private final Semaphore permits;
    private final Deque<Session> idle = new ConcurrentLinkedDeque<>();
    private volatile boolean closed;

    /** Where connections come from. Thread-safe. */
    @FunctionalInterface
    public interface Source {
        /** Returns a session by the deadline. One that comes too late goes to {@code ifLate}. */
        Session open(Deadline deadline, Consumer<Session> ifLate) throws SQLException, InterruptedException;

        /** Ends the source's threads. */
        default void close() {}
    }

    private Sessions(Source source, int most, int mostIdle) {
        this.source = source;
        this.mostIdle = mostIdle;
        this.permits = new Semaphore(most, true);
    }

    /** Returns sessions of the store's own, which stay open with their prepared statements. */
    public static Sessions kept(Source source, int most) {
        return new Sessions(source, most, most);
    }

    /** Returns sessions of the application's, each held for one transaction, so that a pool of one is enough. */
    public static Sessions borrowed(Source source, int most) {
        return new Sessions(source, most, 0);
    }

    /** Returns a session, which the caller gives to {@link #release} or {@link #discard}, once. */
    public Session take(Deadline deadline) throws SQLException, InterruptedException {
        requireOpen();
        if (!permits.tryAcquire(deadline.remainingMillis(), MILLISECONDS)) {
            throw new StoreUnavailableException("earlier requests kept every connection busy");
        }
        Session session = null;
        try {
            session = idle.poll();
            if (session == null) {
                session = source.open(deadline, this::keep);
            }
            return session;
        } finally {
            if (session == null) {
                permits.release();
            }
        }
    }

    /** Takes back a session that is sound, and in no transaction. */
    public void release(Session session) {
        keep(session);
        permits.release();
    }

    /** Takes back a session after a failure, and closes it. */
    public void discard(Session session) {
        session.close();
        permits.release();
    }

    /** Closes the idle sessions, for when one has shown that they may all be stale. */
    public void closeIdle() {
        for (Session session = idle.poll(); session != null; session = idle.poll()) {
            session.close();
        }
    }

    /** Throws {@link StoreFailures#closed} once this is closed. */
    public void requireOpen() {
        if (closed) {
            throw StoreFailures.closed();
        }
    }

    /** Closes the idle sessions now, and the others as they come back. */
    @Override
    public void close() {
        closed = true;
        source.close();
        closeIdle();
    }

    private void keep(Session session) {
        if (idle.size() >= mostIdle) {
            session.close();
            return;
        }
        // The latest goes first: its caches are still good.
        idle.push(session);
        if (closed) {
            closeIdle();
        }
    }
}
