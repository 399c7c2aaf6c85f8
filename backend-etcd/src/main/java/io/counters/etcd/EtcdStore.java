package io.counters.etcd;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.counters.Subscription;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.DamagedRecord;
import io.counters.spi.Deadline;
import io.counters.spi.ItemResult;
import io.counters.spi.Lookup;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Page;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.Snapshot;
import io.counters.spi.Store;
import io.etcd.jetcd.Client;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;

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
public final class EtcdStore implements Store {
    /** Only a request could tell which cluster a client speaks to, so each client stands for one of its own. */
    private static final Cache<Client, String> CLIENT_NAMES =
            Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

    private final EtcdConnection connection;
    private final Keys keys;
    private final String location;
    private final RememberedViews views = new RememberedViews();
    private final StoredCellReader cells;
    private final ReceiptLog receipts;
    private final RemovalBudget budget;
    private final Cleanup cleanup;
    private final Watches watches;

    EtcdStore(EtcdConnection connection, Keys keys, String location) {
        this.connection = connection;
        this.keys = keys;
        this.location = location;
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
        Objects.requireNonNull(client, "client");
        return using(client, prefix, CLIENT_NAMES.get(client, unnamed -> "client-" + UUID.randomUUID()));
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
        if (!cluster.matches("[\\w.-]{1,100}")) {
            throw new IllegalArgumentException(
                    "An etcd cluster's name, such as prod-eu, has 1 to 100 letters, digits, dots, hyphens or underscores");
        }
        Keys keys = Keys.under(prefix);
        return new EtcdStore(
                EtcdConnection.borrowing(Objects.requireNonNull(client, "client"), keys),
                keys,
                "etcd:" + cluster + "?prefix=" + keys.prefix());
    }

    @Override
    public String scheme() {
        return "etcd";
    }

    @Override
    public String location() {
        return location;
    }

    @Override
    public int batchSize() {
        return EtcdConnection.BATCH;
    }

    @Override
    public Cell create(NewCell cell, Deadline deadline) {
        return createAll(List.of(cell), deadline).get(0).get();
    }

    @Override
    public List<ItemResult<Cell>> createAll(List<NewCell> cells, Deadline deadline) {
        return Multiplexer.run(connection, cells, cell -> new CellCreation(keys, views, cell).start(), deadline);
    }

    @Override
    public Outcome apply(Change change, Deadline deadline) {
        return applyAll(List.of(change), deadline).get(0).get();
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
        return cells.read(keys, DamagedRecord::raise, deadline);
    }

    @Override
    public Optional<Snapshot> snapshot(String key, Set<String> marks, Deadline deadline) {
        return snapshotAll(List.of(new Lookup(key, marks)), deadline).get(0).get();
    }

    @Override
    public List<ItemResult<Optional<Snapshot>>> snapshotAll(List<Lookup> lookups, Deadline deadline) {
        return Multiplexer.run(connection, lookups, lookup -> new CellLookup(keys, views, lookup).start(), deadline);
    }

    @Override
    public Page<Cell> cells(String prefix, Optional<String> cursor, Deadline deadline) {
        return readableCells(prefix, cursor, DamagedRecord::raise, deadline);
    }

    @Override
    public Page<Cell> readableCells(
            String prefix, Optional<String> cursor, Consumer<DamagedRecord> onDamaged, Deadline deadline) {
        return cells.list(prefix, cursor, onDamaged, deadline);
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
    public Reclaimed reclaim(String prefix, Instant now, Optional<String> cursor, Deadline deadline) {
        return reclaimWithin(prefix, ReclaimScope.ALL, now, cursor, DamagedRecord::raise, deadline);
    }

    @Override
    public Reclaimed reclaimWithin(
            String prefix,
            ReclaimScope scope,
            Instant now,
            Optional<String> cursor,
            Consumer<DamagedRecord> onDamaged,
            Deadline deadline) {
        return cleanup.reclaim(prefix, scope, now, cursor, onDamaged, deadline);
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

    @Override
    public String toString() {
        return location;
    }
}
