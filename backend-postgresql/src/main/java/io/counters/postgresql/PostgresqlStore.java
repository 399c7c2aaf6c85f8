package io.counters.postgresql;

import io.counters.StoreUnavailableException;
import io.counters.Subscription;
import io.counters.jdbc.Connector;
import io.counters.jdbc.JdbcStore;
import io.counters.jdbc.Sessions;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Deadline;
import io.counters.spi.ItemResult;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.StoreTransaction;
import io.counters.support.ClientNames;
import io.counters.support.Watchers;
import java.sql.Connection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Keeps cells in two tables of PostgreSQL. A batch of changes is one round trip and one commit. Thread-safe.
 *
 * <pre>{@code
 * Counters counters = DistributedCounters.builder().store(PostgresqlStore.using(dataSource)).build();
 *
 * connection.setAutoCommit(false);
 * counters.shardedCounter("orders").addWithin(PostgresqlStore.within(connection), 1);
 * connection.commit();
 * }</pre>
 */
public final class PostgresqlStore extends JdbcStore {
    static final int CONNECTIONS = 10;

    private final Database database;
    private final @Nullable Database listening;
    private final @Nullable Watchers watchers;

    private PostgresqlStore(String location, Database database, @Nullable Database listening) {
        super("postgresql", location, new PostgresqlTables(database));
        this.database = database;
        this.listening = listening;
        this.watchers = listening == null ? null : new Watchers("counters-postgresql-listen", new Notices(listening));
    }

    /**
     * Returns a store in the application's own database. Does no I/O. The first write creates any missing tables.
     *
     * <p>A connection is borrowed for each round trip, and returned with its settings as they were, so the source should
     * be a pool. Its isolation level and auto-commit do not matter. The store never closes the source, and joins the
     * application's transactions only through {@link #within}. Waiters of latches poll.
     */
    public static PostgresqlStore using(DataSource source) {
        return new PostgresqlStore(location(source), borrowing(source, CONNECTIONS), null);
    }

    /**
     * As {@link #using(DataSource)}, and waiters wake by {@code LISTEN}.
     *
     * @param listening gives one connection, which is held while any waiter waits; it may be {@code source}, if that
     *     pool can spare one
     */
    public static PostgresqlStore using(DataSource source, DataSource listening) {
        return new PostgresqlStore(location(source), borrowing(source, CONNECTIONS), borrowing(listening, 1));
    }

    /**
     * Returns the connection's open transaction in the form that {@link io.counters.ShardedCounter#addWithin} takes. It
     * does no I/O, and may be called any number of times. The connection must have the database and the search path of
     * the client's store. The library never commits, rolls back or closes it.
     *
     * <p>A statement that fails throws {@link StoreUnavailableException} if the transaction is worth running again, as
     * after a serialization failure or a deadlock, and otherwise {@link io.counters.StoreRejectedException}. The cause is
     * the {@link java.sql.SQLException}, and the transaction must be rolled back.
     *
     * @throws IllegalArgumentException if auto-commit is on, or the connection is closed or of another driver
     */
    public static StoreTransaction within(Connection connection) {
        return new JoinedTransaction(connection);
    }

    static PostgresqlStore connecting(String location, Callable<Connection> connect, int connections) {
        return new PostgresqlStore(
                location,
                new Database(Sessions.kept(connector(connect, connections), connections), false),
                new Database(Sessions.kept(connector(connect, 1), 1), false));
    }

    private static Database borrowing(DataSource source, int most) {
        return new Database(Sessions.borrowed(connector(source::getConnection, most), most), true);
    }

    private static Connector connector(Callable<Connection> connect, int most) {
        return new Connector("counters-postgresql-connect", most, connect);
    }

    private static String location(DataSource source) {
        return "postgresql:" + ClientNames.of(source);
    }

    @Override
    public List<ItemResult<Cell>> createAll(List<NewCell> cells, Deadline deadline) {
        return new Creations(database, this::snapshotAll).create(cells, deadline);
    }

    @Override
    public List<ItemResult<Outcome>> applyAll(List<Change> changes, Deadline deadline) {
        return new Steps(database).take(changes, deadline);
    }

    @Override
    public Optional<Subscription> watch(String key, Runnable onChange) {
        return Optional.ofNullable(watchers).flatMap(all -> Notices.of(key).map(notice -> all.watch(notice, onChange)));
    }

    @Override
    public void close() {
        if (watchers != null && listening != null) {
            watchers.close(listening::close);
        }
        database.close();
    }
}
