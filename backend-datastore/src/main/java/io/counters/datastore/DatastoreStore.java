package io.counters.datastore;

import com.google.cloud.datastore.Datastore;
import com.google.cloud.datastore.DatastoreOptions;
import com.google.cloud.datastore.DatastoreReaderWriter;
import com.google.cloud.datastore.Transaction;
import com.google.cloud.datastore.spi.v1.DatastoreRpc;
import com.google.datastore.v1.EntityResult;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Deadline;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Page;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.ScanListener;
import io.counters.spi.Snapshot;
import io.counters.spi.StoreTransaction;
import io.counters.support.AbstractStore;
import io.counters.support.Damage;
import io.counters.support.Leftovers;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps counters in Google Cloud Datastore, through the application's own client. Thread-safe.
 *
 * <pre>{@code
 * DatastoreStore store = DatastoreStore.using(datastore);
 * Counters counters = DistributedCounters.builder().store(store).build();
 *
 * Transaction transaction = datastore.newTransaction();
 * transaction.put(order);
 * counters.shardedCounter("orders").addWithin(store.within(transaction), 1);
 * transaction.commit();
 * }</pre>
 */
public final class DatastoreStore extends AbstractStore {
    private final Keys keys;
    private final Requests requests;
    private final Entities entities;
    private final VersionedCells cells;
    private final Reclaimer reclaimer;

    DatastoreStore(Keys keys, Optional<String> emulator, Requests requests) {
        super("datastore", location(keys, emulator));
        this.keys = keys;
        this.requests = requests;
        this.entities = new Entities(keys, requests);
        this.cells = new VersionedCells(keys, entities);
        this.reclaimer = new Reclaimer(keys, entities);
    }

    private static String location(Keys keys, Optional<String> emulator) {
        return "datastore://" + keys.project()
                + (keys.database().isEmpty() ? "" : "/" + keys.database())
                + "?kind=" + keys.kind()
                + (keys.namespace().isEmpty() ? "" : "&namespace=" + keys.namespace())
                + emulator.map(address -> "&emulator=" + address).orElse("");
    }

    /** As {@link #using(Datastore, String)}, with the kind {@code Counter}. */
    public static DatastoreStore using(Datastore datastore) {
        return using(datastore, Keys.DEFAULT_KIND);
    }

    /**
     * Returns a store in the client's project, database and namespace. It does no I/O, bypasses the client's retries
     * and never closes the client.
     *
     * @param kind the kind of the cells; that of their marks has {@code Mark} appended
     * @throws IllegalArgumentException if the kind is blank, reserved or longer than 100 characters
     */
    public static DatastoreStore using(Datastore datastore, String kind) {
        DatastoreOptions options = datastore.getOptions();
        return new DatastoreStore(
                new Keys(options.getProjectId(), options.getDatabaseId(), options.getNamespace(), kind),
                Optional.of(options.getHost().toLowerCase(Locale.ROOT).replaceAll("^.*(//|@)|/+$", ""))
                        .filter(host -> !host.contains(".googleapis.com")),
                new Requests(() -> (DatastoreRpc) options.getRpc(), () -> {}));
    }

    /**
     * Returns the application's transaction in the form that {@link io.counters.ShardedCounter#addWithin} takes. It
     * does no I/O, and may be called any number of times for one transaction: each result sees the others' adds. The
     * library never commits, rolls back or retries the transaction.
     *
     * @param transaction a {@link Transaction}, or what {@link Datastore#runInTransaction} hands to its callback
     * @throws IllegalArgumentException if it is no transaction, or one on another project or database
     */
    public StoreTransaction within(DatastoreReaderWriter transaction) {
        if (!(transaction instanceof Transaction joined)) {
            throw new IllegalArgumentException("This is not a transaction; begin one with Datastore.newTransaction()");
        }
        DatastoreOptions options = joined.getDatastore().getOptions();
        if (!options.getProjectId().equals(keys.project())
                || !options.getDatabaseId().equals(keys.database())) {
            throw new IllegalArgumentException("The transaction is on another project or database than " + location());
        }
        return new JoinedTransaction(keys, joined);
    }

    @Override
    public boolean comparesAndSwaps() {
        return true;
    }

    @Override
    public Cell create(NewCell cell, Deadline deadline) {
        return cells.create(cell, deadline);
    }

    @Override
    public Outcome apply(Change change, Deadline deadline) {
        return cells.apply(change, deadline);
    }

    @Override
    public Map<String, Cell> read(Set<String> keys, Deadline deadline) {
        return cells.read(keys, deadline);
    }

    @Override
    public Optional<Snapshot> snapshot(String key, Set<String> marks, Deadline deadline) {
        return cells.snapshot(key, marks, deadline);
    }

    @Override
    public Page<Cell> readableCells(String prefix, Optional<String> cursor, ScanListener listener, Deadline deadline) {
        Page<EntityResult> page = entities.page(keys.cells(prefix), cursor, deadline);
        List<Cell> readable = Damage.readable(
                page.items(),
                Keys::cellKey,
                listener,
                found -> Layout.record(found.getEntity()).cell());
        return new Page<>(readable, page.next());
    }

    @Override
    public Page<Mark> marks(String key, long epoch, Optional<String> cursor, Deadline deadline) {
        Page<EntityResult> page = entities.page(keys.marks(key, epoch), cursor, deadline);
        return new Page<>(
                page.items().stream()
                        .map(EntityResult::getEntity)
                        .map(Layout::mark)
                        .toList(),
                page.next());
    }

    @Override
    public boolean remove(String key, long epoch, Deadline deadline) {
        boolean wrote = cells.remove(key, epoch, deadline);
        return Leftovers.remove(wrote, cursor -> reclaimer.ofRemovedCell(key, epoch, cursor, deadline), deadline);
    }

    @Override
    public Reclaimed reclaimWithin(
            String prefix,
            ReclaimScope scope,
            Instant now,
            Optional<String> cursor,
            ScanListener listener,
            Deadline deadline) {
        return reclaimer.step(prefix, scope, now, cursor, listener, deadline);
    }

    @Override
    public void close() {
        requests.close();
    }
}
