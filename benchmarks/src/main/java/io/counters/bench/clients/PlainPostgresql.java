package io.counters.bench.clients;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.counters.bench.load.Client;
import io.counters.spi.StoreUri;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** One prepared {@code UPDATE} a call, in auto-commit, on a HikariCP pool that has its defaults but for its size. */
final class PlainPostgresql implements Client {
    private static final int CONNECTIONS = 16;

    private final HikariDataSource pool;

    PlainPostgresql(StoreUri uri) {
        pool = new HikariDataSource(poolSettings(uri));
    }

    static HikariConfig poolSettings(StoreUri uri) {
        var config = new HikariConfig();
        config.setJdbcUrl("jdbc:postgresql://" + uri.authority() + uri.path());
        uri.option("user").ifPresent(config::setUsername);
        config.setMaximumPoolSize(CONNECTIONS);
        return config;
    }

    @Override
    public Counter counter(String name) {
        return new Counter(
                () -> query("UPDATE plain SET value = value + 1 WHERE name = ? RETURNING value", name),
                () -> query("SELECT value FROM plain WHERE name = ?", name));
    }

    private long query(String sql, String name) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setString(1, name);
            try (ResultSet result = statement.executeQuery()) {
                result.next();
                return result.getLong(1);
            }
        }
    }

    @Override
    public void create(List<String> names) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO plain SELECT unnest(?), 1")) {
            statement.execute("CREATE TABLE IF NOT EXISTS plain (name text PRIMARY KEY, value bigint NOT NULL)");
            insert.setArray(1, connection.createArrayOf("text", names.toArray()));
            insert.executeUpdate();
        }
    }

    @Override
    public void close() {
        pool.close();
    }
}
