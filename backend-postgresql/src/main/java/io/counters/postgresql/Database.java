package io.counters.postgresql;

import static java.util.Objects.requireNonNullElse;

import io.counters.CountersException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.jdbc.Row;
import io.counters.jdbc.Session;
import io.counters.jdbc.Sessions;
import io.counters.spi.Deadline;
import io.counters.support.Deadlines;
import io.counters.support.RequestThreads;
import io.counters.support.StoreFailures;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.postgresql.PGConnection;
import org.postgresql.jdbc.PgConnection;

/**
 * Runs each transaction in one round trip, so that a client that stalls holds no lock. Thread-safe.
 *
 * <p>A request is given up by closing its connection. Cancelling it would end the wait for a synchronous standby.
 */
final class Database {
    static final String SERVER = "PostgreSQL";

    /** As long as the procedure waits for a row. */
    static final long SHORT_WAIT_MILLIS = 100;

    /** With only index scans, a plan that was made for an empty table suits a full one. */
    private static final String BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_is_in_recovery(),"
            + " set_config('lock_timeout', ?, true), set_config('enable_seqscan', 'off', true),"
            + " set_config('enable_bitmapscan', 'off', true), set_config('client_min_messages', 'warning', true);";

    private static final String IS_BLANK =
            "SELECT NOT " + Sql.HAS_CELLS + " AND coalesce(has_schema_privilege(current_schema(), 'CREATE'), false)";

    /** Tables made earlier on the search path would hide those that are there, and start every counter again. */
    private static final String BESIDE_CELLS =
            "SELECT set_config('search_path', relnamespace::regnamespace::text, true)"
                    + " FROM pg_class WHERE oid = to_regclass('counters_cells');";

    private static final String DIRECT_SETTINGS = "SET default_transaction_isolation = 'read committed';"
            + " SET lock_timeout = " + SHORT_WAIT_MILLIS + "; SET enable_seqscan = off; SET enable_bitmapscan = off;"
            + " SET plan_cache_mode = force_generic_plan; SET client_min_messages = warning";

    private final Sessions sessions;
    private final boolean borrowed;
    private final Set<Session> direct = ConcurrentHashMap.newKeySet();
    private final Set<Session> unencrypted = ConcurrentHashMap.newKeySet();
    private final RequestThreads threads = new RequestThreads("counters-postgresql-request", SERVER);

    /** {@code borrowed} says that the connections are the application's, and may lead to any pooler. */
    Database(Sessions sessions, boolean borrowed) {
        this.sessions = sessions;
        this.borrowed = borrowed;
    }

    /** Returns how long to wait for a lock where no other cell's request waits meanwhile. */
    static long patientWait(Deadline deadline) {
        return Math.min(1_000, deadline.remainingMillis() / 2 + 1);
    }

    /** Runs one query on the primary. Before the first write it finds nothing, and creates nothing. */
    List<Row> read(String sql, Deadline deadline, Object... arguments) {
        Supplier<List<Row>> query = () -> transact(sql, false, SHORT_WAIT_MILLIS, deadline, arguments).get(0).stream()
                .map(Row::withBytesAsText)
                .toList();
        try {
            return query.get();
        } catch (StoreRejectedException e) {
            if (!Failures.isMissing(e)) {
                throw e;
            }
            Row blank = transact(IS_BLANK, false, SHORT_WAIT_MILLIS, deadline)
                    .get(0)
                    .get(0);
            return blank.flag(0) ? List.of() : withTables(query, deadline);
        }
    }

    /** Runs statements as one transaction, and returns the rows of each that has a result. */
    List<List<Row>> write(String sql, long lockMillis, Deadline deadline, Object... arguments) {
        return withTables(() -> transact(sql, true, lockMillis, deadline, arguments), deadline);
    }

    /** Runs one bare statement on a connection that has the store's settings. Where there is none, it does nothing. */
    List<Row> writeIfDirect(String sql, Deadline deadline, Object... arguments) {
        if (borrowed) {
            return List.of();
        }
        Supplier<List<Row>> request = () -> {
            Session session = take(deadline);
            if (direct.contains(session)) {
                return send(session, sql, true, deadline, arguments).get(0);
            }
            sessions.release(session);
            return List.of();
        };
        return withTables(request, deadline);
    }

    /** Calls a procedure that commits by itself. */
    Row call(String sql, Deadline deadline, Object... arguments) {
        return withTables(() -> send(take(deadline), sql, true, deadline, arguments), deadline)
                .get(0)
                .get(0);
    }

    private <T> T withTables(Supplier<T> request, Deadline deadline) {
        try {
            return request.get();
        } catch (StoreRejectedException e) {
            if (!Failures.isMissing(e)) {
                throw e;
            }
        }
        try {
            transact(BESIDE_CELLS + Sql.schema(), false, patientWait(deadline), deadline);
        } catch (StoreRejectedException refusal) {
            // A client with another role may have created them meanwhile.
            try {
                return request.get();
            } catch (StoreRejectedException e) {
                throw Failures.isMissing(e) ? Failures.cannotCreate(refusal) : e;
            }
        }
        return request.get();
    }

    private List<List<Row>> transact(
            String sql, boolean writes, long lockMillis, Deadline deadline, Object... arguments) {
        Object[] all = Stream.concat(Stream.of(lockMillis + "ms"), Arrays.stream(arguments))
                .toArray();
        List<List<Row>> results = send(take(deadline), BEGIN + sql + ";COMMIT", writes, deadline, all);
        if (results.get(0).get(0).flag(0)) {
            sessions.closeIdle();
            throw new StoreUnavailableException(Failures.READ_ONLY);
        }
        return results.subList(1, results.size());
    }

    /**
     * Exchanges on another thread where the socket's timeout may not keep the deadline: for a large request, and over
     * TLS, where closing the socket that has timed out waits as long again.
     */
    private List<List<Row>> send(Session session, String sql, boolean writes, Deadline deadline, Object[] arguments) {
        if (unencrypted.contains(session)
                && Deadlines.fitsSocketBuffer(
                        Arrays.stream(arguments).mapToLong(Database::size).sum())) {
            return exchange(session, sql, writes, arguments);
        }
        AtomicBoolean claimed = new AtomicBoolean();
        try {
            return threads.call(
                    () -> claimed.getAndSet(true) ? List.of() : exchange(session, sql, writes, arguments),
                    writes,
                    deadline);
        } catch (CountersException givenUp) {
            sessions.closeIdle();
            throw givenUp;
        } catch (ExecutionException e) {
            throw e.getCause() instanceof CountersException failure
                    ? failure
                    : new IllegalStateException(requireNonNullElse(e.getCause(), e));
        } finally {
            if (!claimed.getAndSet(true)) {
                sessions.release(session);
            }
        }
    }

    private static long size(Object argument) {
        if (argument instanceof Object[] parts) {
            return Arrays.stream(parts).mapToLong(Database::size).sum();
        }
        if (argument instanceof byte[] bytes) {
            return bytes.length;
        }
        if (argument instanceof long[] numbers) {
            return (long) numbers.length * (Long.BYTES + Integer.BYTES);
        }
        return argument instanceof String text ? text.length() : 0;
    }

    /** Runs the statements, and gives the session back. */
    private List<List<Row>> exchange(Session session, String sql, boolean writes, Object[] arguments) {
        boolean sound = false;
        try {
            List<List<Row>> results = session.execute(sql, arguments);
            Failures.requireReplicated(session.warning(sql), writes);
            sound = true;
            return results;
        } catch (SQLException e) {
            sound = (!sql.startsWith(BEGIN) || rolledBack(session)) && Failures.sparesConnection(e);
            if (!sound) {
                // After a restart or a failover, each of the others would fail a request of its own.
                sessions.closeIdle();
            }
            throw Failures.translate(e, writes);
        } finally {
            if (sound) {
                sessions.release(session);
            } else {
                sessions.discard(session);
            }
        }
    }

    /** Returns a session whose socket times out at the deadline. */
    Session take(Deadline deadline) {
        Session session = null;
        try {
            Deadlines.requireTimeLeft(deadline, SERVER);
            session = sessions.take(deadline);
            session.setUp(SERVER, taken -> setUp(taken, deadline));
            session.connection().setNetworkTimeout(Runnable::run, Deadlines.timeoutMillis(deadline));
            Session ready = session;
            session = null;
            return ready;
        } catch (SQLException e) {
            throw Failures.translate(e, false);
        } catch (InterruptedException e) {
            throw StoreFailures.interrupted(SERVER, false, e);
        } finally {
            if (session != null) {
                sessions.discard(session);
            }
        }
    }

    /** Only a connection of the store's own that reaches the server directly keeps named statements and settings. */
    private void setUp(Session session, Deadline deadline) throws SQLException {
        Connection connection = session.connection();
        PGConnection driver = connection.unwrap(PGConnection.class);
        // Closing a connection over TLS waits for a silent server until its socket times out.
        int timeout = borrowed ? connection.getNetworkTimeout() : 1;
        int threshold = driver.getPrepareThreshold();
        session.onClose(() -> connection.setNetworkTimeout(Runnable::run, timeout));
        session.onClose(() -> driver.setPrepareThreshold(threshold));
        connection.setNetworkTimeout(Runnable::run, Deadlines.timeoutMillis(deadline));
        driver.setPrepareThreshold(0);
        // A threshold of -1 turns this on, and the driver then mixes up the results of several statements.
        if (driver instanceof PgConnection forcing && forcing.getForceBinary()) {
            forcing.setForceBinary(false);
            session.onClose(() -> forcing.setForceBinary(true));
        }
        if (!borrowed && isDirect(session)) {
            driver.setPrepareThreshold(Math.abs(threshold));
            session.once(DIRECT_SETTINGS);
            keepIn(direct, session);
            if (session.once("SHOW ssl").equals("off")) {
                keepIn(unencrypted, session);
            }
        }
    }

    private static void keepIn(Set<Session> set, Session session) {
        set.add(session);
        session.onClose(() -> set.remove(session));
    }

    /** A pooler makes up the process id that it tells a client at login. */
    static boolean isDirect(Session session) throws SQLException {
        int told = session.connection().unwrap(PGConnection.class).getBackendPID();
        return session.once("SELECT pg_backend_pid()").equals(Integer.toString(told));
    }

    private static boolean rolledBack(Session session) {
        try {
            session.once("ROLLBACK");
            return true;
        } catch (SQLException e) {
            return false;
        }
    }

    void discard(Session session) {
        sessions.discard(session);
    }

    void close() {
        threads.close(sessions::close);
    }
}
