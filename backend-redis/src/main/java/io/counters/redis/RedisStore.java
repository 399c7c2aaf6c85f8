package io.counters.redis;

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
import io.counters.support.Watchers;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.UnifiedJedis;

/**
 * Keeps counters and latches in Redis 7 or Valkey: one server, a Cluster, or a primary under Sentinel. Each change is
 * decided and applied by a script on the server, in one round trip, and plain adds do not conflict. Thread-safe.
 *
 * <p>A {@code redis://} URI needs no use of this class.
 */
public final class RedisStore extends AbstractBatchStore {
    static final String SCHEME = "redis";

    private static final int BATCH_SIZE = 200;

    private final Router router;
    private final Layout layout;
    private final Scans scans;
    private final Subscriptions subscriptions;
    private final Watchers watchers;

    RedisStore(Router router, Layout layout, String location) {
        super(SCHEME, location);
        this.router = router;
        this.layout = layout;
        this.scans = new Scans(router, layout);
        this.subscriptions = new Subscriptions(router, layout);
        this.watchers = new Watchers("counters-redis-watch", subscriptions);
    }

    /** Returns {@link #using(UnifiedJedis, String) a store} under the prefix {@code counters:}. */
    public static Store using(UnifiedJedis client) {
        return using(client, Layout.DEFAULT_PREFIX);
    }

    /**
     * Returns a store on the pools of the application's client, which may be for one server, a Cluster or Sentinel. It
     * does no I/O here, and never closes the client. The client's retries, timeouts and key prefix do not apply. While
     * anyone waits on a latch, the store keeps one of the client's connections to that latch's node.
     *
     * <p>Its {@link #location()} is peculiar to this client, so it shares no cached sums with other processes. To share
     * them, {@link #using(UnifiedJedis, String, String) name the database}.
     *
     * @param prefix starts every key: 1 to 200 letters, digits or any of {@code _ . : / @ -}
     * @throws IllegalArgumentException if the prefix is not as described, or the client is closed or of another kind
     */
    public static Store using(UnifiedJedis client, String prefix) {
        return using(client, prefix, ClientNames.of(client));
    }

    /**
     * As {@link #using(UnifiedJedis, String)}, but it shares cached sums with every store that has the same prefix and name.
     *
     * @param name stands for the server and its database: 1 to 100 letters, digits, dots, hyphens or underscores
     */
    public static Store using(UnifiedJedis client, String prefix, String name) {
        String location = SCHEME + ":" + ClientNames.checked(name) + "?prefix=" + prefix;
        BorrowedConnections connections = new BorrowedConnections(client);
        List<HostAndPort> nodes = connections.nodes();
        if (nodes.isEmpty()) {
            throw new IllegalArgumentException("The Jedis client is closed");
        }
        return new RedisStore(
                new Router(connections, nodes, Optional.empty(), connections), new Layout(prefix), location);
    }

    @Override
    public int batchSize() {
        return BATCH_SIZE;
    }

    @Override
    public List<ItemResult<Outcome>> applyAll(List<Change> changes, Deadline deadline) {
        return each(changes, layout::step, (change, sent) -> layout.outcome(change.key(), sent.reply()), deadline);
    }

    @Override
    public List<ItemResult<Cell>> createAll(List<NewCell> cells, Deadline deadline) {
        return each(
                cells,
                cell -> layout.create(cell.withNewEpoch()),
                (cell, sent) -> layout.cell(cell.key(), sent.reply()).orElseThrow(),
                deadline);
    }

    @Override
    public List<ItemResult<Optional<Snapshot>>> snapshotAll(List<Lookup> lookups, Deadline deadline) {
        return each(
                lookups,
                lookup -> layout.read(lookup.key(), lookup.marks()),
                (lookup, sent) -> layout.snapshot(lookup.key(), sent.reply()),
                deadline);
    }

    @Override
    public List<ItemResult<Boolean>> mayHaveMarks(List<Cell> cells, Deadline deadline) {
        return each(
                cells,
                cell -> layout.countMarks(cell.key()),
                (cell, sent) -> Replies.number(sent.reply()) > 0,
                deadline);
    }

    @Override
    public Page<Cell> readableCells(String prefix, Optional<String> cursor, ScanListener listener, Deadline deadline) {
        return scans.cells(prefix, cursor, listener, deadline);
    }

    @Override
    public Page<Mark> marks(String key, long epoch, Optional<String> cursor, Deadline deadline) {
        return scans.marks(key, epoch, cursor, deadline);
    }

    @Override
    public boolean remove(String key, long epoch, Deadline deadline) {
        Request removal = layout.remove(key, OptionalLong.of(epoch));
        router.send(List.of(removal), deadline);
        removal.reply();
        return true;
    }

    @Override
    public Reclaimed reclaimWithin(
            String prefix,
            ReclaimScope scope,
            Instant now,
            Optional<String> cursor,
            ScanListener listener,
            Deadline deadline) {
        return scans.reclaim(prefix, scope, now, cursor, listener, deadline);
    }

    @Override
    public Optional<Subscription> watch(String key, Runnable onChange) {
        return Watchers.isAnnounced(key) && !subscriptions.areForbidden()
                ? Optional.of(watchers.watch(key, onChange))
                : Optional.empty();
    }

    @Override
    public void close() {
        watchers.close(router::close);
    }

    private <I, T> List<ItemResult<T>> each(
            List<I> items, Function<I, Request> ask, BiFunction<I, Request, T> answer, Deadline deadline) {
        List<Request> requests = items.stream().map(ask).toList();
        router.send(requests, deadline);
        List<ItemResult<T>> results = new ArrayList<>(items.size());
        for (I item : items) {
            Request sent = requests.get(results.size());
            results.add(ItemResult.of(() -> answer.apply(item, sent)));
        }
        return results;
    }
}
