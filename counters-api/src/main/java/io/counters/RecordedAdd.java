package io.counters;

import java.time.Instant;

/** An add that was counted under an idempotency key. Immutable. */
public interface RecordedAdd {
    /** Returns what it added. */
    long delta();

    /** Returns when the key is forgotten: at the end of its retention, or sooner if the counter expires. */
    Instant expiresAt();
}
