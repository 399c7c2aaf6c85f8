package io.counters.postgresql;

import static io.counters.postgresql.Sql.bytes;

import io.counters.jdbc.Row;
import io.counters.jdbc.Rows;
import io.counters.jdbc.Session;
import io.counters.spi.Cell;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.StoreTransaction;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * Cells within the application's transaction. A row is locked as it is read. Under {@code READ COMMITTED} the read waits
 * and gives the newest row; above that, the server fails the transaction if the row has changed since its snapshot.
 */
final class JoinedTransaction implements StoreTransaction {
    private static final String CELL = "SELECT " + Sql.CELL + " FROM counters_cells WHERE key = ?";
    private static final String MARK =
            "SELECT " + Sql.MARK + " FROM counters_marks WHERE key = ? AND epoch = ? AND name = ?";
    private static final String WRITE = "UPDATE counters_cells c SET"
            + " (epoch, value, attributes, created_at, updated_at, expires_at) ="
            + " (n.epoch, n.value, n.attributes, n.created_at, n.updated_at, n.expires_at)"
            + " FROM (" + Sql.GIVEN_CELLS + ") n WHERE c.key = ?";
    private static final String WRITE_MARK = "INSERT INTO counters_marks (" + Sql.MARK + ")"
            + " VALUES (?, ?, ?, ?, ?::bigint, ?::bigint) ON CONFLICT (key, epoch, name) DO UPDATE"
            + " SET (delta, result, expires_at) = (excluded.delta, excluded.result, excluded.expires_at)";

    private final Connection connection;
    private final int affinity;
    private boolean hasTables;

    JoinedTransaction(Connection connection) {
        this.connection = connection;
        try {
            requireTransaction();
            affinity = System.identityHashCode(connection.unwrap(PGConnection.class));
        } catch (SQLException e) {
            throw new IllegalArgumentException("The connection is closed, or is not of PostgreSQL's JDBC driver", e);
        }
    }

    @Override
    public Optional<Cell> peek(String key) {
        return run(CELL, bytes(key)).map(Rows::cell);
    }

    @Override
    public Optional<Cell> read(String key) {
        return run(CELL + " FOR UPDATE", bytes(key)).map(Rows::cell);
    }

    @Override
    public Cell readOrCreate(NewCell blank) {
        Optional<Cell> found = read(blank.key());
        while (found.isEmpty()) {
            run(Sql.CREATE, Json.cells(List.of(blank.withNewEpoch())));
            found = read(blank.key());
        }
        return found.get();
    }

    @Override
    public void write(Cell cell) {
        run(WRITE, Json.cells(List.of(cell)), bytes(cell.key()));
    }

    @Override
    public Optional<Mark> readMark(Cell cell, String name) {
        return run(MARK, bytes(cell.key()), cell.epoch(), bytes(name))
                .map(row -> Rows.mark(row).mark());
    }

    @Override
    public void writeMark(Cell cell, Mark mark) {
        Long result = mark.result().isPresent() ? mark.result().getAsLong() : null;
        Long expiry = mark.expiresAt().map(Instant::toEpochMilli).orElse(null);
        run(WRITE_MARK, bytes(cell.key()), cell.epoch(), bytes(mark.name()), mark.delta(), result, expiry);
    }

    @Override
    public int affinity() {
        return affinity;
    }

    private Optional<Row> run(String sql, @Nullable Object... arguments) {
        try {
            requireTransaction();
            // Asked first, since a statement on a missing table would abort the application's transaction.
            if (!hasTables && !execute("SELECT " + Sql.HAS_CELLS).orElseThrow().flag(0)) {
                execute(Sql.schema());
            }
            hasTables = true;
            return execute(sql, arguments);
        } catch (SQLException e) {
            throw Failures.translateJoined(e);
        }
    }

    private Optional<Row> execute(String sql, @Nullable Object... arguments) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            return Session.execute(statement, arguments).stream()
                    .flatMap(List::stream)
                    .map(Row::withBytesAsText)
                    .findFirst();
        }
    }

    private void requireTransaction() throws SQLException {
        if (connection.getAutoCommit()) {
            throw new IllegalArgumentException("The connection has auto-commit on, so there is no transaction to join;"
                    + " call setAutoCommit(false) first, or use add");
        }
    }
}
