package io.counters.support;

import io.counters.spi.Cell;
import io.counters.spi.DamagedRecord;
import io.counters.spi.Deadline;
import io.counters.spi.Page;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.ScanListener;
import io.counters.spi.Store;
import java.time.Instant;
import java.util.Optional;

/** A store that writes each scan once, in the form that goes past damaged records. */
public abstract class AbstractStore implements Store {
    private final String scheme;
    private final String location;

    /** Takes what {@link #scheme} and {@link #location} return. */
    protected AbstractStore(String scheme, String location) {
        this.scheme = scheme;
        this.location = location;
    }

    @Override
    public String scheme() {
        return scheme;
    }

    @Override
    public String location() {
        return location;
    }

    @Override
    public Page<Cell> cells(String prefix, Optional<String> cursor, Deadline deadline) {
        return readableCells(prefix, cursor, DamagedRecord::raise, deadline);
    }

    @Override
    public abstract Page<Cell> readableCells(
            String prefix, Optional<String> cursor, ScanListener listener, Deadline deadline);

    @Override
    public Reclaimed reclaim(String prefix, Instant now, Optional<String> cursor, Deadline deadline) {
        return reclaimWithin(prefix, ReclaimScope.ALL, now, cursor, DamagedRecord::raise, deadline);
    }

    @Override
    public abstract Reclaimed reclaimWithin(
            String prefix,
            ReclaimScope scope,
            Instant now,
            Optional<String> cursor,
            ScanListener listener,
            Deadline deadline);

    /** Returns the location. */
    @Override
    public String toString() {
        return location;
    }
}
