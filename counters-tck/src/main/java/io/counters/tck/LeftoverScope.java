package io.counters.tck;

import io.counters.spi.Cell;
import io.counters.spi.ReclaimScope;
import java.util.Optional;

/** For a backend's own tests of its scans: covers every key, but the leftovers of only this incarnation. */
public record LeftoverScope(String key, long epoch) implements ReclaimScope {
    @Override
    public boolean covers(String anyKey, Optional<Cell> cell) {
        return true;
    }

    @Override
    public boolean coversLeftovers(String leftKey, long leftEpoch) {
        return key.equals(leftKey) && epoch == leftEpoch;
    }
}
