package io.counters.spi;

import java.util.Optional;

/**
 * The application's own transaction, seen as cells. A backend whose store has such transactions offers one for
 * {@link io.counters.ShardedCounter#addWithin}. It is used by one thread at a time. The defaults suit a serializable
 * transaction; one that locks rows overrides {@link #peek} and {@link #readOrCreate}.
 */
public interface StoreTransaction {
    /** Returns the cell as this transaction last wrote it, or else reads it so that a concurrent change conflicts. */
    Optional<Cell> read(String key);

    /** As {@link #read}, but a concurrent change need not conflict. It is no older than any earlier read. */
    default Optional<Cell> peek(String key) {
        return read(key);
    }

    /**
     * As {@link #read}, with {@link NewCell#withNewEpoch()} in place of an absent cell, so that a concurrent creation
     * conflicts too. The caller goes on to write a new cell.
     */
    default Cell readOrCreate(NewCell blank) {
        return read(blank.key()).orElseGet(blank::withNewEpoch);
    }

    /** Writes a cell at commit, keeping its receipts and marks. Its key has been {@linkplain #read read} before. */
    void write(Cell cell);

    /**
     * Returns a mark, expired or not, of a cell that has been {@linkplain #read read}.
     *
     * @throws UnsupportedOperationException by default, as does {@link #writeMark}
     */
    default Optional<Mark> readMark(Cell cell, String name) {
        throw noKeys();
    }

    /** Writes a mark at commit, in place of any of its name. Its cell is {@linkplain #write written} too. */
    default void writeMark(Cell cell, Mark mark) {
        throw noKeys();
    }

    /** Returns a random number that stays the same throughout the transaction, so that its adds share a shard. */
    int affinity();

    private static UnsupportedOperationException noKeys() {
        return new UnsupportedOperationException("This store's transactions take no idempotency key; let a record of"
                + " your own, read in the same transaction, say whether the work is done");
    }
}
