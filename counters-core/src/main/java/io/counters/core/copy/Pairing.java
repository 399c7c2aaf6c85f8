package io.counters.core.copy;

import io.counters.StoreRejectedException;
import io.counters.core.copy.Found.Counter;
import io.counters.core.copy.Found.Damaged;
import io.counters.spi.Cell;
import io.counters.spi.ItemResult;
import io.counters.spi.Lookup;
import io.counters.spi.Snapshot;
import io.counters.spi.Store;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Goes through one side's counters whose names have a prefix, and reads the other side's of the same keys. */
record Pairing(Side listed, Side other, String prefix) {
    /** Visits pairs that have the listed side as their source, in batches of about a thousand cells. */
    void forEach(Consumer<List<Pair>> visit) {
        Optional<String> cursor = Optional.empty();
        do {
            Side.Listed found = listed.list(cursor);
            Map<String, Supplier<Found>> records = new LinkedHashMap<>();
            found.page().items().forEach(cell -> records.put(cell.key(), () -> Found.of(listed.keys(), cell)));
            found.damaged().forEach(damage -> records.put(damage.key(), () -> new Damaged(damage.cause())));
            inBatches(pairs(records), batch -> visit.accept(withParts(batch)));
            cursor = found.page().next();
        } while (cursor.isPresent());
    }

    private List<Pair> pairs(Map<String, Supplier<Found>> records) {
        List<Pair> pairs = new ArrayList<>();
        Map<CounterKey, Found> roots = new LinkedHashMap<>();
        records.forEach((key, found) -> {
            boolean isKey = key.startsWith(listed.keys().prefix());
            String[] fields = key.split("/", 4);
            if (isKey && fields.length == 4 && !fields[3].startsWith(prefix)) {
                return;
            }
            if (isKey && CounterKey.isKnown(key)) {
                CounterKey.of(key).ifPresent(root -> roots.put(root, found.get()));
            } else {
                pairs.add(new Pair(CounterKey.unknown(key), asUnknown(found.get()), Found.NOTHING));
            }
        });
        Iterator<ItemResult<Optional<Snapshot>>> others =
                read(other, roots.keySet().stream().map(key -> key.in(other.keys())));
        roots.forEach((key, found) -> pairs.add(new Pair(key, found, root(key, found, others.next()))));
        return pairs;
    }

    private static Found asUnknown(Found found) {
        return found instanceof Damaged
                ? found
                : new Damaged(new StoreRejectedException(
                        "a record is of a kind that this release does not know; copy with a newer one"));
    }

    private Found root(CounterKey key, Found counterpart, ItemResult<Optional<Snapshot>> read) {
        Optional<Cell> cell;
        try {
            cell = read.get().map(Snapshot::cell);
        } catch (StoreRejectedException e) {
            return new Damaged(e);
        }
        // Each creation draws a random epoch. Replacing such a record could delete the source's own.
        if (cell.isPresent()
                && counterpart instanceof Counter counter
                && counter.root().epoch() == cell.get().epoch()
                && counter.root().key().equals(key.in(other.keys()))) {
            throw new IllegalArgumentException("The target is the source under another address, a replica of it or a"
                    + " copy of its file: " + listed + " and " + other + " share a record. Give another target");
        }
        return cell.map(root -> Found.of(other.keys(), root)).orElse(Found.NOTHING);
    }

    /** A counter can have 10,000 shards, so it is cells that are counted. */
    private static void inBatches(List<Pair> pairs, Consumer<List<Pair>> visit) {
        int from = 0;
        int cells = 0;
        for (int i = 0; i < pairs.size(); i++) {
            Pair pair = pairs.get(i);
            cells += 1
                    + Math.max(
                            partKeys(pair.source()).size(),
                            partKeys(pair.target()).size());
            if (cells >= Store.MAX_KEYS || i == pairs.size() - 1) {
                visit.accept(pairs.subList(from, i + 1));
                from = i + 1;
                cells = 0;
            }
        }
    }

    private List<Pair> withParts(List<Pair> pairs) {
        List<Found> sources = withParts(listed, pairs.stream().map(Pair::source).toList());
        List<Found> targets = withParts(other, pairs.stream().map(Pair::target).toList());
        return IntStream.range(0, pairs.size())
                .mapToObj(i -> new Pair(pairs.get(i).key(), sources.get(i), targets.get(i)))
                .toList();
    }

    private static List<Found> withParts(Side side, List<Found> roots) {
        Iterator<ItemResult<Optional<Snapshot>>> cells =
                read(side, roots.stream().flatMap(root -> partKeys(root).stream()));
        List<Found> whole = new ArrayList<>();
        for (Found root : roots) {
            whole.add(root instanceof Counter counter ? withParts(counter, cells) : root);
        }
        return whole;
    }

    private static Found withParts(Counter counter, Iterator<ItemResult<Optional<Snapshot>>> cells) {
        Map<Integer, Cell> parts = new HashMap<>();
        Found found = new Counter(counter.keys(), counter.root(), parts);
        int places = counter.partKeys().size();
        for (int place = 0; place < places; place++) {
            try {
                Optional<Snapshot> part = cells.next().get();
                if (part.isPresent()) {
                    parts.put(place, part.get().cell());
                }
            } catch (StoreRejectedException e) {
                found = new Damaged(e);
            }
        }
        return found;
    }

    private static List<String> partKeys(Found found) {
        return found instanceof Counter counter ? counter.partKeys() : List.of();
    }

    private static Iterator<ItemResult<Optional<Snapshot>>> read(Side side, Stream<String> keys) {
        return side.snapshots(keys.map(key -> new Lookup(key, Set.of())).toList())
                .iterator();
    }
}
