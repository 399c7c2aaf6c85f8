package io.counters.tck;

import static java.util.Objects.requireNonNull;

import io.counters.Subscription;
import io.counters.core.MemoryStore;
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
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A store that fails on demand, for testing what an application does then. Thread-safe.
 *
 * <pre>{@code
 * FaultyStore store = FaultyStore.inMemory();
 * Counters counters = DistributedCounters.builder().store(store).timeout(Duration.ofMillis(200)).build();
 * store.always(Fault.OUTAGE);
 * counters.atomicLong("orders").increment();   // throws StoreUnavailableException
 * }</pre>
 *
 * <p>A fault strikes one request to the store, and the client retries within its timeout, so a single fault other than
 * {@link Fault#REJECT} never reaches the caller. Faults set for the next request strike in the order given, and before
 * any lasting one. Where the client sends the requests of several counters as a batch, each still counts as one.
 */
public final class FaultyStore implements Store {
    private final Store store;
    private final Network network = new Network();
    private final AtomicLong calls = new AtomicLong();
    private final List<Runnable> watches = new CopyOnWriteArrayList<>();
    private volatile boolean silent;
    private volatile boolean watchable = true;

    private FaultyStore(Store store) {
        this.store = store;
        network.observe(request -> calls.incrementAndGet());
    }

    /** Returns one over a new, empty store in memory. */
    public static FaultyStore inMemory() {
        return new FaultyStore(new MemoryStore());
    }

    /** Returns one over this store, which it closes when it is closed. Wrap a store once per client to fail only one. */
    public static FaultyStore wrapping(Store store) {
        return new FaultyStore(requireNonNull(store));
    }

    /** Makes the fault strike the next write. A counter's creation is a write of its own, before the first add. */
    public void onNextWrite(Fault fault) {
        network.once(Request::isWrite, fault);
    }

    /** Makes the fault strike the next read. */
    public void onNextRead(Fault fault) {
        network.once(Request::isRead, fault);
    }

    /** Makes the fault strike one request in {@code n} at random. The same seed picks the same places in the order. */
    public void oneIn(int n, Fault fault, long seed) {
        if (n < 1) {
            throw new IllegalArgumentException("n must be at least 1, but is " + n);
        }
        Random random = new Random(seed);
        network.whenever(request -> random.nextInt(n) == 0, fault);
    }

    /** Makes the fault strike every request, and silences the watches. */
    public void always(Fault fault) {
        network.whenever(request -> true, fault);
        silent = true;
    }

    /** Keeps the next write from the store until it is {@linkplain HeldWrite#deliver delivered}; to its sender it is lost. */
    public HeldWrite holdNextWrite() {
        return network.hold(Request::isWrite);
    }

    /** Clears all faults, lets frozen requests go ahead and resumes the watches. Held writes stay held. */
    public void heal() {
        network.heal();
        if (silent) {
            silent = false;
            watches.forEach(Runnable::run);
        }
    }

    /** Returns how many reads and writes were asked of this store, failed ones included. */
    public long calls() {
        return calls.get();
    }

    /** Returns how many watches were opened through this store and are not yet closed. */
    public int openWatches() {
        return watches.size();
    }

    Network network() {
        return network;
    }

    /** Drops every signal until healed, which leaves a waiter to its polls. */
    void silenceWatches() {
        silent = true;
    }

    /** Makes this look like a store that has no watch. */
    void hideWatches() {
        watchable = false;
    }

    @Override
    public String scheme() {
        return store.scheme();
    }

    @Override
    public String location() {
        return store.location();
    }

    @Override
    public boolean comparesAndSwaps() {
        return store.comparesAndSwaps();
    }

    @Override
    public Cell create(NewCell cell, Deadline deadline) {
        return network.send(new Request(Request.Kind.CREATE, cell.key()), deadline, by -> store.create(cell, by));
    }

    @Override
    public Outcome apply(Change change, Deadline deadline) {
        return network.send(new Request(Request.Kind.APPLY, change.key()), deadline, by -> store.apply(change, by));
    }

    @Override
    public Map<String, Cell> read(Set<String> keys, Deadline deadline) {
        return network.send(new Request(Request.Kind.READ, ""), deadline, by -> store.read(keys, by));
    }

    @Override
    public Optional<Snapshot> snapshot(String key, Set<String> marks, Deadline deadline) {
        return network.send(new Request(Request.Kind.READ, key), deadline, by -> store.snapshot(key, marks, by));
    }

    @Override
    public int batchSize() {
        return store.batchSize();
    }

    @Override
    public List<ItemResult<Outcome>> applyAll(List<Change> changes, Deadline deadline) {
        return network.sendAll(
                changes,
                change -> new Request(Request.Kind.APPLY, change.key()),
                deadline,
                store::apply,
                spared -> store.applyAll(spared, deadline));
    }

    @Override
    public List<ItemResult<Cell>> createAll(List<NewCell> cells, Deadline deadline) {
        return network.sendAll(
                cells,
                cell -> new Request(Request.Kind.CREATE, cell.key()),
                deadline,
                store::create,
                spared -> store.createAll(spared, deadline));
    }

    @Override
    public List<ItemResult<Optional<Snapshot>>> snapshotAll(List<Lookup> lookups, Deadline deadline) {
        return network.sendAll(
                lookups,
                lookup -> new Request(Request.Kind.READ, lookup.key()),
                deadline,
                (lookup, by) -> store.snapshot(lookup.key(), lookup.marks(), by),
                spared -> store.snapshotAll(spared, deadline));
    }

    @Override
    public Page<Cell> cells(String prefix, Optional<String> cursor, Deadline deadline) {
        return network.send(new Request(Request.Kind.READ, prefix), deadline, by -> store.cells(prefix, cursor, by));
    }

    @Override
    public Page<Cell> readableCells(String prefix, Optional<String> cursor, ScanListener listener, Deadline deadline) {
        return network.send(
                new Request(Request.Kind.READ, prefix),
                deadline,
                by -> store.readableCells(prefix, cursor, listener, by));
    }

    @Override
    public List<ItemResult<Boolean>> mayHaveMarks(List<Cell> cells, Deadline deadline) {
        return network.sendAll(
                cells,
                cell -> new Request(Request.Kind.READ, cell.key()),
                deadline,
                (cell, by) -> store.mayHaveMarks(List.of(cell), by).get(0).get(),
                spared -> store.mayHaveMarks(spared, deadline));
    }

    @Override
    public Page<Mark> marks(String key, long epoch, Optional<String> cursor, Deadline deadline) {
        return network.send(new Request(Request.Kind.READ, key), deadline, by -> store.marks(key, epoch, cursor, by));
    }

    @Override
    public boolean remove(String key, long epoch, Deadline deadline) {
        return network.send(new Request(Request.Kind.REMOVE, key), deadline, by -> store.remove(key, epoch, by));
    }

    @Override
    public Reclaimed reclaim(String prefix, Instant now, Optional<String> cursor, Deadline deadline) {
        return network.send(
                new Request(Request.Kind.RECLAIM, prefix), deadline, by -> store.reclaim(prefix, now, cursor, by));
    }

    @Override
    public Reclaimed reclaimWithin(
            String prefix,
            ReclaimScope scope,
            Instant now,
            Optional<String> cursor,
            ScanListener listener,
            Deadline deadline) {
        return network.send(
                new Request(Request.Kind.RECLAIM, prefix),
                deadline,
                by -> store.reclaimWithin(prefix, scope, now, cursor, listener, by));
    }

    @Override
    public Optional<Subscription> watch(String key, Runnable onChange) {
        if (!watchable) {
            return Optional.empty();
        }
        Runnable signal = () -> {
            if (!silent) {
                onChange.run();
            }
        };
        return store.watch(key, signal).map(watch -> {
            watches.add(signal);
            return () -> {
                watch.close();
                watches.remove(signal);
            };
        });
    }

    @Override
    public void close() {
        store.close();
    }
}
