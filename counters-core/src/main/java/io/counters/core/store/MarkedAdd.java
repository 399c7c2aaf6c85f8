package io.counters.core.store;

import io.counters.RecordedAdd;
import io.counters.spi.Mark;
import io.counters.spi.Snapshot;
import io.counters.spi.StoredFormat;
import java.time.Instant;
import java.util.Optional;

/** An add, as the mark of its idempotency key records it. */
public record MarkedAdd(long delta, Instant expiresAt) implements RecordedAdd {
    /** Returns the add that the cell remembers under this key. */
    public static Optional<RecordedAdd> in(Snapshot found, String key, Instant now) {
        return Optional.ofNullable(found.marks().get(key))
                .filter(mark -> !mark.isExpired(now))
                .map(mark -> of(mark, found.cell().expiresAt()));
    }

    private static MarkedAdd of(Mark mark, Optional<Instant> cellExpiry) {
        Instant own = StoredFormat.decode(mark.expiresAt()::orElseThrow);
        return new MarkedAdd(mark.delta(), cellExpiry.filter(own::isAfter).orElse(own));
    }
}
