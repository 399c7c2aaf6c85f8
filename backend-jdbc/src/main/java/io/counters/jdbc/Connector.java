package io.counters.jdbc;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.spi.Deadline;
import io.counters.support.Causes;
import io.counters.support.DaemonThreads;
import io.counters.support.StoreFailures;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Waits for a driver or a {@code DataSource} on other threads, since neither takes a deadline. Thread-safe. */
public final class Connector implements Sessions.Source {
    /** The words of DriverManager, of PostgreSQL's driver and of HikariCP. */
    private static final Pattern WRONG_URL =
            Pattern.compile("No suitable driver|Unable to parse URL|claims to not accept jdbcUrl");

    private final Callable<Connection> connect;
    private final ThreadPoolExecutor threads;

    /** Starts no thread yet, and later up to {@code most}. */
    public Connector(String threadName, int most, Callable<Connection> connect) {
        this.connect = connect;
        threads = new ThreadPoolExecutor(
                most, most, 30, SECONDS, new LinkedBlockingQueue<>(), new DaemonThreads(threadName));
        threads.allowCoreThreadTimeOut(true);
    }

    @Override
    public Session open(Deadline deadline, Consumer<Session> ifLate) throws SQLException, InterruptedException {
        CompletableFuture<Session> handover = new CompletableFuture<>();
        Future<?> connecting = handover;
        try {
            connecting = threads.submit(() -> connect(handover, ifLate));
            return handover.get(deadline.remainingMillis(), MILLISECONDS);
        } catch (InterruptedException e) {
            abandon(handover, connecting, ifLate);
            throw e;
        } catch (RejectedExecutionException e) {
            throw StoreFailures.closed();
        } catch (TimeoutException e) {
            abandon(handover, connecting, ifLate);
            throw new StoreUnavailableException("no connection to the database came in time", e);
        } catch (ExecutionException e) {
            throw driversFailure(requireNonNullElse(e.getCause(), e));
        }
    }

    private void connect(CompletableFuture<Session> handover, Consumer<Session> ifLate) {
        try {
            Session session = connected();
            if (!handover.complete(session)) {
                ifLate.accept(session);
            }
        } catch (Exception | LinkageError e) {
            handover.completeExceptionally(e);
        }
    }

    private Session connected() throws Exception {
        Session session = new Session(connect.call());
        try {
            // A lazy DataSource waits for its pool only at the first use.
            session.connection().getMetaData();
            return session;
        } catch (SQLException | RuntimeException e) {
            session.close();
            throw e;
        }
    }

    private static void abandon(CompletableFuture<Session> handover, Future<?> connecting, Consumer<Session> ifLate) {
        if (handover.cancel(false)) {
            connecting.cancel(true);
        } else if (!handover.isCompletedExceptionally()) {
            ifLate.accept(handover.join());
        }
    }

    /** A pool throws {@link SQLException} when it has no connection now, and anything else when it cannot start. */
    private static SQLException driversFailure(Throwable thrown) {
        // Not chained: the message has the whole URL, with any password.
        if (Causes.of(thrown).map(e -> String.valueOf(e.getMessage())).anyMatch(WRONG_URL.asPredicate())) {
            throw new StoreRejectedException("no JDBC driver takes the DataSource's URL; check its URL");
        }
        if (thrown instanceof SQLException e) {
            return e;
        }
        if (Causes.has(thrown, SQLException.class) || Causes.has(thrown, UnsatisfiedLinkError.class)) {
            return new SQLException("the DataSource cannot start", thrown);
        }
        throw new StoreRejectedException(
                "the DataSource threw " + thrown.getClass().getName() + "; check its URL and driver", thrown);
    }

    @Override
    public void close() {
        threads.shutdownNow();
        DaemonThreads.awaitEnd(threads, Duration.ofSeconds(1));
    }
}
