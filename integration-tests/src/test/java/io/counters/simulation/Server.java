package io.counters.simulation;

import io.counters.Subscription;
import io.counters.core.MemoryStore;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Condition;
import io.counters.spi.Deadline;
import io.counters.spi.Effect;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The in-memory store at the far end of the network, with watches and with the means to look inside. */
final class Server {
    static final Deadline NO_HURRY = Deadline.after(Duration.ofDays(1));

    private record Watch(String key, Runnable onChange) {}

    private record Sent(long writer, long sequence) {}

    final Store store = new MemoryStore();
    final boolean canWatch;
    final boolean comparesAndSwaps;
    Runnable onRemoval = () -> {};
    int removals;
    private final Defect defect;
    private final List<Watch> watches = new ArrayList<>();
    private final Set<Sent> arrived = new HashSet<>();
    private final Map<Long, Integer> births = new HashMap<>();
    private long strangers;

    Server(Defect defect, boolean canWatch, boolean comparesAndSwaps) {
        this.defect = defect;
        this.canWatch = canWatch;
        this.comparesAndSwaps = comparesAndSwaps;
    }

    Cell create(NewCell blank) {
        Cell cell = store.create(blank, NO_HURRY);
        births.putIfAbsent(cell.epoch(), births.size());
        signal(cell.key());
        return cell;
    }

    Outcome apply(Change change) {
        boolean arrivedBefore = !arrived.add(new Sent(change.writer(), change.sequence()));
        Outcome outcome = peek(change.key())
                .map(stored -> defect.apply(store, change, stored, strangers++, arrivedBefore))
                .orElseGet(Outcome.Gone::new);
        if (outcome instanceof Outcome.Applied) {
            signal(change.key());
        }
        return outcome;
    }

    boolean remove(String key, long epoch) {
        if (peek(key).filter(cell -> cell.epoch() == epoch).isPresent()) {
            removals++;
            onRemoval.run();
            signal(key);
        }
        return store.remove(key, epoch, NO_HURRY);
    }

    Optional<Cell> peek(String key) {
        return store.snapshot(key, Set.of(), NO_HURRY).map(found -> found.cell());
    }

    /** Epochs are random whatever the seed, and some keys hold one, so cells are told apart by their order of birth. */
    int birth(Cell cell) {
        return births.get(cell.epoch());
    }

    List<Cell> cells(String prefix) {
        return store.cells(prefix, Optional.empty(), NO_HURRY).items().stream()
                .sorted(Comparator.comparingInt(this::birth))
                .toList();
    }

    /** Visits each cell as a new writer whose clock is far ahead, which makes the store prune every other receipt. */
    void pruneReceipts(Instant now) {
        long sequence = TimeUnit.MILLISECONDS.toMicros(now.toEpochMilli());
        Instant later = now.plus(Duration.ofHours(1));
        for (Cell cell : cells("")) {
            long writer = strangers++;
            Change visit =
                    new Change(cell.key(), cell.epoch(), writer, sequence, later, Condition.NONE, Effect.NONE, true);
            store.apply(visit, NO_HURRY);
        }
    }

    Subscription watch(String key, Runnable onChange) {
        var watch = new Watch(key, onChange);
        watches.add(watch);
        onChange.run();
        return () -> watches.remove(watch);
    }

    boolean isWatched() {
        return !watches.isEmpty();
    }

    private void signal(String key) {
        watches.stream()
                .filter(watch -> watch.key().equals(key))
                .forEach(watch -> watch.onChange().run());
    }
}
