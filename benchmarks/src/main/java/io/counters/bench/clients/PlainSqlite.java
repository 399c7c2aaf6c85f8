package io.counters.bench.clients;

import io.counters.bench.load.Client;
import io.counters.spi.StoreUri;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.sqlite.SQLiteConfig;

/**
 * One prepared {@code UPDATE} a call, as durable as the library's writes. A client's threads share one connection,
 * which spares them SQLite's sleeping busy handler.
 */
final class PlainSqlite implements Client {
    private final Connection connection;
    private final PreparedStatement update;
    private final PreparedStatement select;

    PlainSqlite(StoreUri uri) throws SQLException {
        var config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.enableFullSync(true);
        config.setBusyTimeout(60_000);
        config.setGetGeneratedKeys(false);
        connection = config.createConnection("jdbc:sqlite:" + uri.path() + ".plain");
        try (Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE IF NOT EXISTS plain (name TEXT PRIMARY KEY, value INTEGER) WITHOUT ROWID");
        }
        update = connection.prepareStatement("UPDATE plain SET value = value + 1 WHERE name = ? RETURNING value");
        select = connection.prepareStatement("SELECT value FROM plain WHERE name = ?");
    }

    @Override
    public Counter counter(String name) {
        return new Counter(() -> query(update, name), () -> query(select, name));
    }

    private synchronized long query(PreparedStatement statement, String name) throws SQLException {
        statement.setString(1, name);
        try (ResultSet result = statement.executeQuery()) {
            long value = 0;
            // The step past the last row commits.
            while (result.next()) {
                value = result.getLong(1);
            }
            return value;
        }
    }

    @Override
    public synchronized void create(List<String> names) throws SQLException {
        connection.setAutoCommit(false);
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO plain VALUES (?, 1)")) {
            for (String name : names) {
                insert.setString(1, name);
                insert.executeUpdate();
            }
        }
        connection.setAutoCommit(true);
    }

    @Override
    public void close() throws IOException {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }
}
