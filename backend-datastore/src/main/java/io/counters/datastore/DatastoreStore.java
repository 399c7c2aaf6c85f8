package io.counters.datastore;

import com.google.cloud.datastore.Datastore;
import com.google.cloud.datastore.DatastoreOptions;
import com.google.cloud.datastore.DatastoreReaderWriter;
import com.google.cloud.datastore.Transaction;
import com.google.cloud.datastore.spi.v1.DatastoreRpc;
import com.google.datastore.v1.Entity;
import com.google.datastore.v1.EntityResult;
import com.google.datastore.v1.Mutation;
import io.counters.OutcomeUnknownException;
import io.counters.StoreUnavailableException;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Deadline;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Page;
import io.counters.spi.Reclaimed;
import io.counters.spi.Snapshot;
import io.counters.spi.Store;
import io.counters.spi.StoreTransaction;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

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
public final class DatastoreStore implements Store {
    private final Keys keys;
    private final Optional<String> emulator;
    private final Requests requests;
    private final Entities entities;
    private final Cells cells;

    DatastoreStore(Keys keys, Optional<String> emulator, Requests requests) {
        this.keys = keys;
        this.emulator = emulator;
        this.requests = requests;
        this.entities = new Entities(keys, requests);
        this.cells = new Cells(keys, entities);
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
                Optional.of(options.getHost().replaceAll("^.*(//|@)|/+$", ""))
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
    public String scheme() {
        return "datastore";
    }

    @Override
    public String location() {
        return "datastore://" + keys.project()
                + (keys.database().isEmpty() ? "" : "/" + keys.database())
                + "?kind=" + keys.kind()
                + (keys.namespace().isEmpty() ? "" : "&namespace=" + keys.namespace())
                + emulator.map(address -> "&emulator=" + address).orElse("");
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
    public Page<Cell> cells(String prefix, Optional<String> cursor, Deadline deadline) {
        return decoded(
                entities.page(keys.cells(prefix), cursor, deadline),
                entity -> Layout.record(entity).cell());
    }

    @Override
    public Page<Mark> marks(String key, long epoch, Optional<String> cursor, Deadline deadline) {
        return decoded(entities.page(keys.marks(key, epoch), cursor, deadline), Layout::mark);
    }

    @Override
    public boolean remove(String key, long epoch, Deadline deadline) {
        cells.remove(key, epoch, deadline);
        try {
            Optional<String> cursor = Optional.empty();
            do {
                cursor = deleteMarks(keys.marks(key, epoch), cursor, Function.identity(), deadline)
                        .next();
            } while (cursor.isPresent());
            return true;
        } catch (StoreUnavailableException | OutcomeUnknownException e) {
            if (deadline.hasPassed()) {
                return false;
            }
            throw new OutcomeUnknownException("some marks may be left: " + e.getMessage(), e);
        }
    }

    @Override
    public Reclaimed reclaim(String prefix, Instant now, Optional<String> cursor, Deadline deadline) {
        return deleteMarks(keys.allMarks(prefix), cursor, marks -> dead(marks, now, deadline), deadline);
    }

    @Override
    public void close() {
        requests.close();
    }

    @Override
    public String toString() {
        return location();
    }

    // The cells are read after the marks, so an epoch that is missing has gone for good.
    private List<EntityResult> dead(List<EntityResult> marks, Instant now, Deadline deadline) {
        Map<String, Cell> owners = cells.read(
                marks.stream()
                        .map(mark -> Keys.cellKey(mark.getEntity().getKey()))
                        .collect(Collectors.toSet()),
                deadline);
        return marks.stream()
                .filter(result -> {
                    Entity mark = result.getEntity();
                    Cell owner = owners.get(Keys.cellKey(mark.getKey()));
                    return owner == null
                            || owner.epoch() != Keys.markEpoch(mark.getKey())
                            || Layout.mark(mark).isExpired(now);
                })
                .toList();
    }

    // Each deletion names its version, because an expired mark may be written anew meanwhile.
    private Reclaimed deleteMarks(
            Keys.Range range,
            Optional<String> cursor,
            Function<List<EntityResult>, List<EntityResult>> choose,
            Deadline deadline) {
        while (true) {
            Page<EntityResult> page = entities.page(range, cursor, deadline);
            // Throws at what this release cannot read, and so must not delete.
            page.items().forEach(mark -> Layout.mark(mark.getEntity()));
            List<Mutation> deletions = choose.apply(page.items()).stream()
                    .map(mark -> Entities.atVersion(
                            mark.getVersion(),
                            Mutation.newBuilder().setDelete(mark.getEntity().getKey())))
                    .toList();
            if (deletions.isEmpty() || entities.commit(deletions, deadline).isPresent()) {
                return new Reclaimed(deletions.size(), page.next());
            }
        }
    }

    private static <T> Page<T> decoded(Page<EntityResult> page, Function<Entity, T> decoder) {
        return new Page<>(
                page.items().stream().map(EntityResult::getEntity).map(decoder).toList(), page.next());
    }
}
