package io.counters.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.spi.Cell;
import io.counters.spi.CellRecord;
import io.counters.spi.Receipts;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RememberedRecordsTest {
    @Test
    void largeRecordsCountForMore() {
        assertThat(keptOfAThousand("small")).isBetween(50, 150);
        assertThat(keptOfAThousand("x".repeat(10_000))).isBetween(1, 5);
    }

    private static int keptOfAThousand(String attribute) {
        Map<String, CellRecord> remembered = RememberedRecords.newMap(100_000, stored -> stored);
        for (int i = 0; i < 1_000; i++) {
            Cell cell = new Cell("k" + i, 1, 0, Map.of("a", attribute), Instant.EPOCH, Instant.EPOCH, Optional.empty());
            remembered.put(cell.key(), new CellRecord(cell, Receipts.NONE));
        }
        return remembered.size();
    }
}
