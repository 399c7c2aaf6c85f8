package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.StoreUnavailableException;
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
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Calls a store as the SPI asks of a caller: it retries what certainly wrote nothing, and follows every cursor. */
final class PatientStore {
    private final Store store;

    PatientStore(Store store) {
        this.store = store;
    }

    Cell create(NewCell cell) {
        return retried(deadline -> store.create(cell, deadline));
    }

    Outcome apply(Change change) {
        return retried(deadline -> store.apply(change, deadline));
    }

    List<Cell> createAll(List<NewCell> cells) {
        return batch(cells, store::createAll, this::create);
    }

    List<Outcome> applyAll(List<Change> changes) {
        return batch(changes, store::applyAll, this::apply);
    }

    List<Optional<Snapshot>> snapshotAll(List<Lookup> lookups) {
        return batch(lookups, store::snapshotAll, lookup -> snapshot(lookup.key(), lookup.marks()));
    }

    List<Boolean> mayHaveMarks(List<Cell> cells) {
        return batch(
                cells,
                store::mayHaveMarks,
                cell -> retried(deadline ->
                        store.mayHaveMarks(List.of(cell), deadline).get(0).get()));
    }

    /** Makes one batch call, and repeats alone each item that lost a race or was turned away for the moment. */
    private static <I, T> List<T> batch(
            List<I> items, BiFunction<List<I>, Deadline, List<ItemResult<T>>> call, Function<I, T> alone) {
        List<ItemResult<T>> results = retried(deadline -> call.apply(items, deadline));
        assertThat(results).hasSameSizeAs(items);
        return IntStream.range(0, items.size())
                .mapToObj(i -> {
                    try {
                        T answer = results.get(i).get();
                        return answer instanceof Outcome.Conflict ? alone.apply(items.get(i)) : answer;
                    } catch (StoreUnavailableException e) {
                        return alone.apply(items.get(i));
                    }
                })
                .toList();
    }

    Map<String, Cell> read(Collection<String> keys) {
        return retried(deadline -> store.read(Set.copyOf(keys), deadline));
    }

    Optional<Cell> find(String key) {
        return Optional.ofNullable(read(Set.of(key)).get(key));
    }

    Cell reread(Cell cell) {
        return find(cell.key()).orElseThrow(() -> new AssertionError("The cell is gone: " + cell));
    }

    Optional<Snapshot> snapshot(String key, Collection<String> marks) {
        return retried(deadline -> store.snapshot(key, Set.copyOf(marks), deadline));
    }

    List<Cell> cells(String prefix) {
        return cells(prefix, page -> {});
    }

    List<Cell> cells(String prefix, Consumer<List<Cell>> afterPage) {
        return all(cursor -> retried(deadline -> store.cells(prefix, cursor, deadline)), afterPage);
    }

    List<Mark> marks(Cell cell) {
        return marks(cell, page -> {});
    }

    List<Mark> marks(Cell cell, Consumer<List<Mark>> afterPage) {
        return all(cursor -> retried(deadline -> store.marks(cell.key(), cell.epoch(), cursor, deadline)), afterPage);
    }

    void remove(String key, long epoch) {
        Subject.eventually(() -> assertThat(store.remove(key, epoch, Deadline.after(Subject.PATIENCE)))
                .isTrue());
    }

    List<Cell> readableCells(String prefix) {
        return all(
                cursor -> retried(deadline -> store.readableCells(prefix, cursor, DamagedRecord::raise, deadline)),
                page -> {});
    }

    long reclaim(String prefix, Instant now) {
        return reclaimed((cursor, deadline) -> store.reclaim(prefix, now, cursor, deadline));
    }

    long reclaimWithin(String prefix, ReclaimScope scope, Instant now) {
        return reclaimed(
                (cursor, deadline) -> store.reclaimWithin(prefix, scope, now, cursor, DamagedRecord::raise, deadline));
    }

    private static long reclaimed(BiFunction<Optional<String>, Deadline, Reclaimed> request) {
        Function<Optional<String>, Page<Long>> step = cursor -> {
            Reclaimed done = retried(deadline -> request.apply(cursor, deadline));
            return new Page<>(List.of(done.removed()), done.next());
        };
        return all(step, page -> {}).stream().mapToLong(Long::longValue).sum();
    }

    private static <T> List<T> all(Function<Optional<String>, Page<T>> fetch, Consumer<List<T>> afterPage) {
        List<T> items = new ArrayList<>();
        Deadline deadline = Deadline.after(Subject.PATIENCE.multipliedBy(3));
        Optional<String> cursor = Optional.empty();
        do {
            assertThat(deadline.hasPassed()).as("the listing never ends").isFalse();
            Page<T> page = fetch.apply(cursor);
            items.addAll(page.items());
            afterPage.accept(page.items());
            cursor = page.next();
        } while (cursor.isPresent());
        return items;
    }

    private static <T> T retried(Function<Deadline, T> call) {
        Deadline deadline = Deadline.after(Subject.PATIENCE);
        for (int attempt = 1; ; attempt++) {
            try {
                T answer = call.apply(Deadline.after(Subject.PATIENCE));
                if (!(answer instanceof Outcome.Conflict) || deadline.hasPassed()) {
                    return answer;
                }
            } catch (StoreUnavailableException e) {
                if (deadline.hasPassed()) {
                    throw e;
                }
            }
            LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(Math.min(attempt, 20) * 5_000_000L));
        }
    }
}
