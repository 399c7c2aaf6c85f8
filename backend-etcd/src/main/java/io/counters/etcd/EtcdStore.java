package io.counters.etcd;

import io.counters.Subscription;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Deadline;
import io.counters.spi.ItemResult;
import io.counters.spi.Lookup;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Page;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.ScanListener;
import io.counters.spi.Snapshot;
import io.counters.spi.Store;
import io.counters.support.AbstractBatchStore;
import io.counters.support.ClientNames;
import io.etcd.jetcd.Client;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * A store in etcd. Thread-safe. An add takes one round trip, and the adds of different processes do not conflict.
 *
 * <p>An {@code etcd://} URI needs no use of this class. To share the application's own client:
 *
 * <pre>{@code
 * try (Store store = EtcdStore.using(client);
 *         Counters counters = DistributedCounters.builder().store(store).build()) {
 *     counters.atomicLong("orders").increment();
 * }
 * }</pre>
 */
public final class EtcdStore extends AbstractBatchStore {
    private final EtcdConnection connection;
    private final Keys keys;
    private final RememberedViews views = new RememberedViews();
    private final StoredCellReader cells;
    private final ReceiptLog receipts;
    private final RemovalBudget budget;
    private final Cleanup cleanup;
    private final Watches watches;

    EtcdStore(EtcdConnection connection, Keys keys, String location) {
        super("etcd", location);
        this.connection = connection;
        this.keys = keys;
        this.cells = new StoredCellReader(connection, keys);
        this.receipts = new ReceiptLog(connection, keys);
        this.budget = new RemovalBudget(connection, keys);
        this.cleanup = new Cleanup(connection, keys, cells, budget);
        this.watches = new Watches(connection);
    }

    /** Returns {@link #using(Client, String) a store} under the prefix {@code /counters/}. */
    public static Store using(Client client) {
        return using(client, Keys.DEFAULT_PREFIX);
    }

    /**
     * Returns a store whose keys start with {@code prefix}, within the client's namespace if it has one. It does no I/O
     * here, and never closes the client. Reconnecting and choosing among members are left to the client; build it with
     * {@code waitForReady(false)}, or requests pile up in it during an outage.
     *
     * <p>Its {@link #location()} is peculiar to this client, so it shares no cached sums with other processes. To share
     * them, {@link #using(Client, String, String) name the cluster}.
     *
     * @throws IllegalArgumentException if the prefix is blank, or has a {@code #}, a {@code %} or a control character
     */
    public static Store using(Client client, String prefix) {
        return using(client, prefix, ClientNames.of(client));
    }

    /**
     * As {@link #using(Client, String)}, but it shares cached sums with every store that has the same prefix and
     * cluster name.
     *
     * @param cluster stands for the cluster and the client's namespace: 1 to 100 letters, digits, dots, hyphens or
     *     underscores
     * @throws IllegalArgumentException if the prefix or the name is not as described
     */
    public static Store using(Client client, String prefix, String cluster) {
        String name = ClientNames.checked(cluster);
        Keys keys = Keys.under(prefix);
        return new EtcdStore(
                EtcdConnection.borrowing(Objects.requireNonNull(client, "client"), keys),
                keys,
                "etcd:" + name + "?prefix=" + keys.prefix());
    }

    @Override
    public int batchSize() {
        return EtcdConnection.BATCH;
    }

    @Override
    public List<ItemResult<Cell>> createAll(List<NewCell> cells, Deadline deadline) {
        return Multiplexer.run(connection, cells, cell -> new CellCreation(keys, views, cell).start(), deadline);
    }

    @Override
    public List<ItemResult<Outcome>> applyAll(List<Change> changes, Deadline deadline) {
        return Multiplexer.run(
                connection,
                changes,
                change -> new Attempt(keys, views, budget, receipts, change, deadline).start(),
                deadline);
    }

    @Override
    public Map<String, Cell> read(Set<String> keys, Deadline deadline) {
        return cells.read(keys, deadline);
    }

    @Override
    public List<ItemResult<Optional<Snapshot>>> snapshotAll(List<Lookup> lookups, Deadline deadline) {
        return Multiplexer.run(connection, lookups, lookup -> new CellLookup(keys, views, lookup).start(), deadline);
    }

    @Override
    public Page<Cell> readableCells(String prefix, Optional<String> cursor, ScanListener listener, Deadline deadline) {
        return cells.list(prefix, cursor, listener, deadline);
    }

    @Override
    public List<ItemResult<Boolean>> mayHaveMarks(List<Cell> cells, Deadline deadline) {
        return Multiplexer.run(connection, cells, this.cells::hasMarks, deadline);
    }

    @Override
    public Page<Mark> marks(String key, long epoch, Optional<String> cursor, Deadline deadline) {
        return cells.marks(key, epoch, cursor, deadline);
    }

    @Override
    public boolean remove(String key, long epoch, Deadline deadline) {
        return cleanup.remove(key, epoch, deadline);
    }

    @Override
    public Reclaimed reclaimWithin(
            String prefix,
            ReclaimScope scope,
            Instant now,
            Optional<String> cursor,
            ScanListener listener,
            Deadline deadline) {
        return cleanup.reclaim(prefix, scope, now, cursor, listener, deadline);
    }

    @Override
    public Optional<Subscription> watch(String key, Runnable onChange) {
        return Optional.of(watches.watch(keys.cell(key), onChange));
    }

    @Override
    public void close() {
        watches.close();
        connection.close();
    }
}
