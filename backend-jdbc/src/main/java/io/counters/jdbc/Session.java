package io.counters.jdbc;

import io.counters.StoreRejectedException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One connection with its prepared statements. It is used by one thread at a time. */
public final class Session implements AutoCloseable {
    private final Connection connection;
    private final Map<String, PreparedStatement> statements = new HashMap<>();
    private final Deque<AutoCloseable> onClose = new ArrayDeque<>();
    private boolean ready;

    /** What a database's connections need before their first statement. */
    @FunctionalInterface
    public interface SetUp {
        /** Changes settings, and gives {@link #onClose} what puts each back. After a failure it may run again. */
        void run(Session session) throws SQLException;
    }

    /** Takes a connection, and changes nothing on it yet. */
    public Session(Connection connection) {
        this.connection = connection;
        onClose.push(connection);
    }

    /** Returns the connection. */
    public Connection connection() {
        return connection;
    }

    /**
     * Checks the kind of database, turns auto-commit on and runs the set-up, unless all that has succeeded before.
     *
     * @param product the driver's name for the database
     */
    public void setUp(String product, SetUp setUp) throws SQLException {
        if (ready) {
            return;
        }
        String found = connection.getMetaData().getDatabaseProductName();
        if (!found.equals(product)) {
            throw new StoreRejectedException(
                    "the DataSource's database is " + found + ", not " + product + "; check its URL");
        }
        if (!connection.getAutoCommit()) {
            connection.setAutoCommit(true);
            onClose(() -> connection.setAutoCommit(false));
        }
        setUp.run(this);
        ready = true;
    }

    /** Has a step run before the connection is closed, and before the steps given earlier. */
    public void onClose(AutoCloseable step) {
        onClose.push(step);
    }

    /** Runs a statement that is not kept, and returns the first value of its result, or the empty text. */
    public String once(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                return "";
            }
            ResultSet result = statement.getResultSet();
            return result.next() ? result.getString(1) : "";
        }
    }

    /** Runs one statement, and returns how many rows it changed. */
    public int update(String sql, @Nullable Object... arguments) throws SQLException {
        return bind(prepared(sql), arguments).executeUpdate();
    }

    /** Runs one statement, and returns its rows. */
    public List<Row> query(String sql, @Nullable Object... arguments) throws SQLException {
        return rows(bind(prepared(sql), arguments).executeQuery());
    }

    /** As {@link #execute(PreparedStatement, Object...)}, with a statement that is kept. */
    public List<List<Row>> execute(String sql, @Nullable Object... arguments) throws SQLException {
        return execute(prepared(sql), arguments);
    }

    /** Runs one or more statements together, and returns the rows of each that gives a result. */
    public static List<List<Row>> execute(PreparedStatement statement, @Nullable Object... arguments)
            throws SQLException {
        List<List<Row>> results = new ArrayList<>();
        boolean hasRows = bind(statement, arguments).execute();
        while (hasRows || statement.getUpdateCount() != -1) {
            if (hasRows) {
                results.add(rows(statement.getResultSet()));
            }
            hasRows = statement.getMoreResults();
        }
        return results;
    }

    /** Returns the first warning of this statement's latest run. */
    public Optional<SQLWarning> warning(String sql) throws SQLException {
        return Optional.ofNullable(prepared(sql).getWarnings());
    }

    private PreparedStatement prepared(String sql) throws SQLException {
        PreparedStatement statement = statements.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            statements.put(sql, statement);
            onClose(statement);
        }
        return statement;
    }

    private static PreparedStatement bind(PreparedStatement statement, @Nullable Object[] arguments)
            throws SQLException {
        for (int i = 0; i < arguments.length; i++) {
            statement.setObject(i + 1, arguments[i]);
        }
        return statement;
    }

    private static List<Row> rows(ResultSet result) throws SQLException {
        try (result) {
            List<Row> rows = new ArrayList<>();
            while (result.next()) {
                @Nullable Object[] columns = new Object[result.getMetaData().getColumnCount()];
                for (int i = 0; i < columns.length; i++) {
                    columns[i] = result.getObject(i + 1);
                }
                rows.add(new Row(columns));
            }
            return rows;
        }
    }

    /** Puts the connection's settings back, for a pool's next user, and closes it. */
    @Override
    public void close() {
        while (!onClose.isEmpty()) {
            try {
                onClose.pop().close();
            } catch (Exception ignored) {
                // The call's outcome is already decided, and the remaining steps must still run.
            }
        }
    }
}
