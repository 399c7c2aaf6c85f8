package io.counters.spi;

import java.util.Optional;

/**
 * The application's own serializable transaction, seen as cells. A backend whose store has such transactions offers
 * one for {@link io.counters.ShardedCounter#addWithin}. It is used by one thread at a time.
 */
public interface StoreTransaction {
    /** Returns the cell as this transaction last wrote it, or else reads it so that a concurrent change conflicts. */
    Optional<Cell> read(String key);

    /** Writes a cell at commit, keeping its receipts and marks. Its key has been {@linkplain #read read} before. */
    void write(Cell cell);

    /** Returns a random number that stays the same throughout the transaction, so that its adds share a shard. */
    int affinity();
}
