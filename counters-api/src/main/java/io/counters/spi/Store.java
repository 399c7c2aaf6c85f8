package io.counters.spi;

import io.counters.Subscription;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps cells, their marks and their receipts. Thread-safe, and may serve several clients at once.
 *
 * <p>A key is any well-formed Unicode text of up to 1,000 bytes, and a mark's name of up to 300; control characters
 * and separators occur in both. Reads are linearizable per cell, and return expired cells and marks like any other,
 * unless the store's own clean-up has taken them.
 *
 * <p>Each method blocks, ends by its deadline and never sends a write twice: the caller retries. It fails with
 *
 * <ul>
 *   <li>{@link io.counters.StoreUnavailableException} if a retry may help and no write of this call can take effect;
 *   <li>{@link io.counters.OutcomeUnknownException} if a write may have taken effect, or may yet;
 *   <li>{@link io.counters.StoreRejectedException} if nothing was written and a retry will not help. A record that is
 *       damaged, foreign or of a newer format is rejected, and never overwritten or removed.
 * </ul>
 */
public interface Store extends AutoCloseable {
    /** The most keys in one {@link #read(Set, Deadline) batched read}, and the most items in a batch. */
    int MAX_KEYS = 1_000;

    /** The most marks that one change, or one {@link #snapshot}, names. */
    int MAX_MARKS = 100;

    /** Returns the store's kind, such as {@code etcd}. It is a tag of the meters. */
    String scheme();

    /** Returns where the data is, for messages and cache keys: the same for each client of it, and with no secret. */
    String location();

    /**
     * Returns whether even a plain add conflicts with any write that lands between its read and its own write. Busy
     * writers of one cell then take turns.
     */
    default boolean comparesAndSwaps() {
        return false;
    }

    /** Returns the cell under this key, first storing {@link NewCell#withNewEpoch()} there if there is none. */
    Cell create(NewCell cell, Deadline deadline);

    /** Takes the step that {@link CellRecord#step} defines, atomically and durably. */
    Outcome apply(Change change, Deadline deadline);

    /** Returns those of the cells that exist, by key, in few round trips. It need not be a snapshot across cells. */
    Map<String, Cell> read(Set<String> keys, Deadline deadline);

    /** Returns the cell, if it exists, with those of the named marks that it has. */
    Optional<Snapshot> snapshot(String key, Set<String> marks, Deadline deadline);

    /**
     * Returns how many items are worth giving to one batch call, up to {@link #MAX_KEYS}. With the default of 1 the
     * library makes no batch calls, and sends single requests side by side.
     */
    default int batchSize() {
        return 1;
    }

    /**
     * As {@link #apply} for each change, in few round trips. Nothing is atomic across items.
     *
     * <p>This holds for every batch call. Its items have distinct keys, and there may be more of them, or more bytes,
     * than one request holds. It returns their results in order. An item that is refused, contended or damaged fails no
     * other, and is not waited for. The call itself throws only what is true of every item.
     */
    default List<ItemResult<Outcome>> applyAll(List<Change> changes, Deadline deadline) {
        return changes.stream()
                .map(change -> ItemResult.of(() -> apply(change, deadline)))
                .toList();
    }

    /** As {@link #create} for each cell, as a {@linkplain #applyAll batch}. */
    default List<ItemResult<Cell>> createAll(List<NewCell> cells, Deadline deadline) {
        return cells.stream()
                .map(cell -> ItemResult.of(() -> create(cell, deadline)))
                .toList();
    }

    /** As {@link #snapshot} for each lookup, as a {@linkplain #applyAll batch}. */
    default List<ItemResult<Optional<Snapshot>>> snapshotAll(List<Lookup> lookups, Deadline deadline) {
        return lookups.stream()
                .map(lookup -> ItemResult.of(() -> snapshot(lookup.key(), lookup.marks(), deadline)))
                .toList();
    }

    /**
     * Tells for each of these incarnations, as a {@linkplain #applyAll batch}, whether its {@link #marks} are worth
     * listing. False is a promise that it has none. The default is true for all, which costs a copy a request a cell.
     */
    default List<ItemResult<Boolean>> mayHaveMarks(List<Cell> cells, Deadline deadline) {
        return cells.stream().map(cell -> ItemResult.of(() -> true)).toList();
    }

    /**
     * Returns a page of the cells whose keys start with {@code prefix}, in any order. A cell that exists throughout
     * the listing appears exactly once, even if others are removed between pages.
     */
    Page<Cell> cells(String prefix, Optional<String> cursor, Deadline deadline);

    /**
     * As {@link #cells}, but a record that cannot be read goes to the listener, and the listing carries on. The default
     * stops at such a record, as {@link #cells} does.
     */
    default Page<Cell> readableCells(String prefix, Optional<String> cursor, ScanListener listener, Deadline deadline) {
        return cells(prefix, cursor, deadline);
    }

    /**
     * Returns a page of the marks of this incarnation of a cell, in any order. A mark that exists throughout the
     * listing appears exactly once. Once the incarnation is removed, any of its marks may be missing.
     */
    Page<Mark> marks(String key, long epoch, Optional<String> cursor, Deadline deadline);

    /**
     * Removes the cell if it has this epoch, and then whatever else is stored for that epoch, even if the cell was
     * gone already. When it returns, the cell is gone.
     *
     * @return false if time ran short with marks left, so that another call has work to do
     */
    boolean remove(String key, long epoch, Deadline deadline);

    /**
     * Takes one step of a scan, over the keys that start with {@code prefix}, that removes marks expired at
     * {@code now} and whatever has outlived its cell. It removes no cell, and is safe under concurrent changes.
     */
    Reclaimed reclaim(String prefix, Instant now, Optional<String> cursor, Deadline deadline);

    /**
     * As {@link #reclaim}, but it writes nothing for a key that the scope leaves out. A record that cannot be read goes
     * to the listener; all that belongs to it is left alone, and the scan carries on. The default is {@link #reclaim},
     * which is safe only on a store that does not replicate between sites.
     */
    default Reclaimed reclaimWithin(
            String prefix,
            ReclaimScope scope,
            Instant now,
            Optional<String> cursor,
            ScanListener listener,
            Deadline deadline) {
        return reclaim(prefix, now, cursor, deadline);
    }

    /**
     * Asks to be told when the cell may have been created, changed or removed, and each time that the watch starts or
     * resumes. It does not block, and neither does {@code onChange}. Signals are hints: the caller also polls, slowly.
     * The library watches only the cells of latches, so a store whose writers pay to announce a change may decline its
     * other keys.
     *
     * @return empty if the store cannot watch, or does not watch this key
     */
    default Optional<Subscription> watch(String key, Runnable onChange) {
        return Optional.empty();
    }

    /**
     * Ends the threads, watches and connections that the store made. A client that it was given stays open. Later
     * requests throw {@link io.counters.StoreRejectedException}, unless the store has nothing to end and goes on
     * serving them. Closing twice is harmless.
     */
    @Override
    void close();
}
