package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.counters.spi.Cell;
import io.counters.spi.Mark;
import io.counters.spi.ReclaimScope;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The scans that listing and sweeping use. Only a backend's own tests can damage a record for them. */
abstract class ScopedScanContract extends StoreSubject {
    ScopedScanContract(SharedStores stores) {
        super(stores);
    }

    @Test
    void allSoundCellsAreReadable() {
        List<Cell> cells = List.of(create("in/a", 1), createExpiring("in/b", in(HOUR)));
        create("out/a", 0);

        assertThat(other().readableCells(prefix + "in/")).containsExactlyInAnyOrderElementsOf(cells);
    }

    @Test
    void reclaimingLeavesAloneWhatTheScopeLeavesOut() {
        assumeFalse(
                Arrays.stream(stores.get(0).getClass().getMethods())
                        .anyMatch(method -> method.getName().equals("reclaimWithin") && method.isDefault()),
                "this store does not implement reclaimWithin");
        Instant now = in(HOUR);
        List<Mark> expired = expiringMarks(300, now);
        Cell mine = create("mine", 1_000);
        Cell theirs = create("theirs", -1_000);
        writeMarks(mine, expired);
        writeMarks(theirs, expired);
        ReclaimScope positive = (key, cell) -> cell.filter(found -> found.key().equals(key) && found.value() > 0)
                .isPresent();

        assertThat(other().reclaimWithin(prefix, positive, now)).isGreaterThanOrEqualTo(300);

        assertThat(store().marks(mine)).isEmpty();
        assertThat(store().marks(theirs)).containsExactlyInAnyOrderElementsOf(expired);
    }
}
