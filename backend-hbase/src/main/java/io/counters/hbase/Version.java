package io.counters.hbase;

import io.counters.spi.Cell;
import io.counters.spi.CellRecord;

/** One state of a cell, and the text that {@code c:value} holds for as long as that state lasts. */
record Version(CellRecord stored, String valueText) {
    static Version stamp(CellRecord stored) {
        return new Version(stored, Layout.newValueText(stored.cell().value()));
    }

    Cell cell() {
        return stored.cell();
    }

    int approximateHeapBytes() {
        int attributes = cell().attributes().values().stream()
                .mapToInt(text -> 100 + 2 * text.length())
                .sum();
        return 600
                + 2 * cell().key().length()
                + attributes
                + 120 * stored.receipts().byWriter().size();
    }
}
