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
}
