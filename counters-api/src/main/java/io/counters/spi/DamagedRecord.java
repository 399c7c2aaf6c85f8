package io.counters.spi;

import io.counters.StoreRejectedException;

/**
 * A record that a scan passed over, because it is damaged, foreign or of a newer format.
 *
 * @param key the key of its cell, or else whatever lets an operator find the record in the store
 * @param cause what reading it threw
 */
public record DamagedRecord(String key, StoreRejectedException cause) {
    /** Throws the cause, for a scan that is to stop at the first such record. */
    @SuppressWarnings("DoNotCallSuggester") // It is passed as the listener of a scan.
    public void raise() {
        throw cause;
    }
}
