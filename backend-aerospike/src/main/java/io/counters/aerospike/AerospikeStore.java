package io.counters.aerospike;

import static java.util.stream.Collectors.joining;

import com.aerospike.client.Host;
import com.aerospike.client.IAerospikeClient;
import com.aerospike.client.cluster.Node;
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
import io.counters.support.AbstractStore;
import io.counters.support.Addresses;
import io.counters.support.StoreFailures;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Keeps counters and latches in Aerospike 7.0 or later. Each change is decided and applied on the server, in one round
 * trip for a plain add. Thread-safe.
 */
public final class AerospikeStore extends AbstractStore {
    static final String SCHEME = "aerospike";

    private static final int BATCH_SIZE = 200;

    private final Function<Deadline, IAerospikeClient> client;
    private final Requests requests;
    private final Preflight preflight;
    private final Buckets buckets;
    private final Heads heads;
    private final Scans scans;
    private final Runnable onClose;
    private volatile boolean closed;

    AerospikeStore(Function<Deadline, IAerospikeClient> client, Layout layout, List<Host> hosts, Runnable onClose) {
        super(SCHEME, location(hosts, layout));
        this.client = client;
        this.requests = new Requests(client);
        this.preflight = new Preflight(layout.namespace());
        this.buckets = new Buckets(requests, layout);
        this.heads = new Heads(requests, layout, buckets);
        this.scans = new Scans(requests, layout);
        this.onClose = onClose;
    }

    private static String location(List<Host> hosts, Layout layout) {
        return hosts.stream()
                .map(host -> Addresses.text(host.name, host.port))
                .sorted()
                .collect(joining(",", SCHEME + "://", "/" + layout.namespace() + "?set=" + layout.set()));
    }

    /**
     * Returns a store in the default set, {@code counters}.
     *
     * @see #using(IAerospikeClient, String, String)
     */
    public static Store using(IAerospikeClient client, String namespace) {
        return using(client, namespace, Layout.DEFAULT_SET);
    }

    /**
     * Returns a store on the application's client, without I/O. It never closes the client, and ignores its default
     * policies. Give the client a {@code maxErrorRate} of 0, or one busy key can make it refuse all keys of a node.
     * Closing the store, or the client, makes it reject every later request.
     *
     * @param namespace an Aerospike namespace
     * @param set the set for the cells; keys and tasks also use the set of this name followed by {@code _marks}
     * @throws IllegalArgumentException if Aerospike does not allow one of the names
     */
    public static Store using(IAerospikeClient client, String namespace, String set) {
        List<Host> hosts = Arrays.stream(client.getNodes()).map(Node::getHost).toList();
        return new AerospikeStore(deadline -> client, new Layout(namespace, set), hosts, () -> {});
    }

    @Override
    public Cell create(NewCell cell, Deadline deadline) {
        return run(deadline, () -> requests.run(heads.create(cell), deadline));
    }

    @Override
    public Outcome apply(Change change, Deadline deadline) {
        return run(deadline, () -> requests.run(heads.apply(change), deadline));
    }

    @Override
    public Map<String, Cell> read(Set<String> keys, Deadline deadline) {
        return run(deadline, () -> requests.run(heads.cells(keys), deadline));
    }

    @Override
    public Optional<Snapshot> snapshot(String key, Set<String> marks, Deadline deadline) {
        return run(deadline, () -> requests.run(heads.snapshot(key, marks), deadline));
    }

    @Override
    public int batchSize() {
        return BATCH_SIZE;
    }

    @Override
    public List<ItemResult<Outcome>> applyAll(List<Change> changes, Deadline deadline) {
        return run(deadline, () -> requests.runAll(changes, heads::apply, deadline));
    }

    @Override
    public List<ItemResult<Cell>> createAll(List<NewCell> cells, Deadline deadline) {
        return run(deadline, () -> requests.runAll(cells, heads::create, deadline));
    }

    @Override
    public List<ItemResult<Optional<Snapshot>>> snapshotAll(List<Lookup> lookups, Deadline deadline) {
        return run(
                deadline,
                () -> requests.runAll(lookups, lookup -> heads.snapshot(lookup.key(), lookup.marks()), deadline));
    }

    @Override
    public Page<Cell> readableCells(String prefix, Optional<String> cursor, ScanListener listener, Deadline deadline) {
        return run(deadline, () -> scans.cells(prefix, cursor, listener, deadline));
    }

    @Override
    public List<ItemResult<Boolean>> mayHaveMarks(List<Cell> cells, Deadline deadline) {
        return run(deadline, () -> requests.runAll(cells, heads::mayHaveMarks, deadline));
    }

    @Override
    public Page<Mark> marks(String key, long epoch, Optional<String> cursor, Deadline deadline) {
        return run(
                deadline,
                () -> requests.run(heads.read(key, epoch), deadline)
                        .map(head -> buckets.page(head, cursor, deadline))
                        .orElseGet(() -> new Page<>(List.of(), Optional.empty())));
    }

    @Override
    public boolean remove(String key, long epoch, Deadline deadline) {
        return run(deadline, () -> heads.remove(key, epoch, deadline));
    }

    @Override
    public Reclaimed reclaimWithin(
            String prefix,
            ReclaimScope scope,
            Instant now,
            Optional<String> cursor,
            ScanListener listener,
            Deadline deadline) {
        return run(deadline, () -> scans.reclaim(prefix, scope, now, cursor, listener, deadline));
    }

    private <T> T run(Deadline deadline, Supplier<T> call) {
        if (closed) {
            throw StoreFailures.closed();
        }
        return Failures.sorted(() -> {
            preflight.check(client.apply(deadline), deadline);
            return call.get();
        });
    }

    @Override
    public void close() {
        closed = true;
        onClose.run();
    }
}
