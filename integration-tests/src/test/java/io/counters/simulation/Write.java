package io.counters.simulation;

import io.counters.spi.Cell;
import java.time.Instant;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A cell that a client had the store create, change or remove.
 *
 * @param change which change made it; {@link ChangeId#NONE} for a creation or removal
 * @param fastestClock the latest time that any client's clock had shown by then
 */
record Write(
        long tick,
        long nanos,
        String site,
        ChangeId change,
        Optional<Cell> before,
        Optional<Cell> after,
        Instant fastestClock) {
    long writer() {
        return change.writer();
    }

    Cell cell() {
        return after.or(() -> before).orElseThrow();
    }

    boolean removes() {
        return after.isEmpty();
    }

    boolean changes(String attribute) {
        return !before.map(cell -> cell.attribute(attribute)).equals(after.map(cell -> cell.attribute(attribute)));
    }

    @Override
    public String toString() {
        return "%d at %.3f ms: %s %s %s, epoch %d, %d %s%s"
                .formatted(
                        tick,
                        nanos / 1e6,
                        site,
                        removes() ? "removes" : before.isEmpty() ? "creates" : "changes",
                        cell().key(),
                        cell().epoch(),
                        cell().value(),
                        new TreeMap<>(cell().attributes()),
                        cell().expiresAt().map(time -> " until " + time).orElse(""));
    }
}
