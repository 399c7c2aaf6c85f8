package io.counters.core.store;

import io.counters.StoreRejectedException;
import io.counters.core.call.Call;
import io.counters.core.call.Calls;
import io.counters.core.call.Context;
import io.counters.spi.Cell;
import io.counters.spi.Mark;
import io.counters.spi.Page;
import io.counters.spi.Snapshot;
import io.counters.spi.Store;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Reads and removes cells, retrying until the call's time is up. They block, so they run in jobs. */
public final class CellAccess {
    /** Has a cell that was read as expired removed, and gives false if it turns out to be live. */
    public interface Expirer {
        CompletableFuture<Boolean> expire(Call call, String key);
    }

    private final Requests requests;
    private final Calls calls;
    private final Expirer expirer;
    private final Context context;

    public CellAccess(Requests requests, Calls calls, Context context, Expirer expirer) {
        this.expirer = expirer;
        this.requests = requests;
        this.calls = calls;
        this.context = context;
    }

    /**
     * Returns the cells among these keys. One that has expired is removed first, so that it stays expired, unless
     * {@linkplain Expiry#isRemovedOnSight that is left to the caller}.
     */
    public Map<String, Cell> read(Call call, Collection<String> keys) {
        Map<String, Cell> live = new HashMap<>();
        for (List<String> chunk : chunks(keys, Store.MAX_KEYS)) {
            Set<String> wanted = new LinkedHashSet<>(chunk);
            Instant now = context.now();
            Map<String, Cell> found = requests.retry(call, "read", (store, deadline) -> store.read(wanted, deadline));
            Map<String, CompletableFuture<Boolean>> expiring = new LinkedHashMap<>();
            for (Cell cell : found.values()) {
                if (Expiry.isRemovedOnSight(cell, now)) {
                    expiring.put(cell.key(), expirer.expire(call, cell.key()));
                } else {
                    live.put(cell.key(), cell);
                }
            }
            expiring.values().removeIf(gone -> calls.join(call, gone));
            live.putAll(read(call, expiring.keySet()));
        }
        return live;
    }

    public Optional<Cell> read(Call call, String key) {
        return Optional.ofNullable(read(call, List.of(key)).get(key));
    }

    /** Returns the cell as it is stored, expired or not, and removes nothing. */
    public Optional<Cell> stored(Call call, String key) {
        return Optional.ofNullable(requests.retry(call, "read", (store, deadline) -> store.read(Set.of(key), deadline))
                .get(key));
    }

    public Optional<Snapshot> snapshot(Call call, String key, Set<String> marks) {
        return requests.retry(call, "snapshot", (store, deadline) -> store.snapshot(key, marks, deadline));
    }

    public Page<Mark> marks(Call call, Cell cell, Optional<String> cursor) {
        return requests.retry(
                call, "marks", (store, deadline) -> store.marks(cell.key(), cell.epoch(), cursor, deadline));
    }

    /** Removes this incarnation as the call's write. Marks that there is no time for are left to the sweep. */
    public void delete(Call call, Cell cell) {
        if (!call.beginWrite()) {
            throw call.timedOut();
        }
        long halfTime = call.deadline() - call.timeout().toNanos() / 2;
        AtomicInteger sent = new AtomicInteger();
        try {
            boolean complete;
            do {
                complete = requests.retry(call, "remove", (store, deadline) -> {
                    sent.incrementAndGet();
                    return store.remove(cell.key(), cell.epoch(), deadline);
                });
            } while (!complete && !call.isOver(context.nanoTime()) && context.nanoTime() - halfTime < 0);
        } catch (StoreRejectedException e) {
            if (sent.get() == 1 && Requests.wroteNothing(e)) {
                call.retractWrite();
            }
            throw e;
        }
    }

    /** Removes this incarnation, and returns whether its marks are all gone too. */
    public boolean removeOnce(Call call, Cell cell) {
        return requests.retry(call, "remove", (store, deadline) -> store.remove(cell.key(), cell.epoch(), deadline));
    }

    /** Returns the items of a listing, fetching each page only when it is needed. */
    public static <T> Stream<T> pages(Function<Optional<String>, Page<T>> fetch) {
        Spliterator<T> items = new Spliterators.AbstractSpliterator<>(Long.MAX_VALUE, Spliterator.NONNULL) {
            private Iterator<T> page = Collections.emptyIterator();
            private Optional<String> cursor = Optional.empty();
            private boolean last;

            @Override
            public boolean tryAdvance(Consumer<? super T> action) {
                while (!page.hasNext()) {
                    if (last) {
                        return false;
                    }
                    Page<T> next = fetch.apply(cursor);
                    page = next.items().iterator();
                    cursor = next.next();
                    last = cursor.isEmpty();
                }
                action.accept(page.next());
                return true;
            }
        };
        return StreamSupport.stream(items, false);
    }

    public static <T> List<List<T>> chunks(Collection<T> items, int size) {
        List<T> all = List.copyOf(items);
        return IntStream.iterate(0, from -> from < all.size(), from -> from + size)
                .mapToObj(from -> all.subList(from, Math.min(all.size(), from + size)))
                .toList();
    }
}
