package io.counters.hbase;

import io.counters.spi.Cell;
import io.counters.spi.Mark;
import java.util.Map;

/**
 * What one atomic read found.
 *
 * @param version the cell
 * @param timestamp that of {@code c:value}; no earlier write to the row has a higher one, and no later write a lower
 * @param marks those of the marks asked for that exist, by name
 */
record Row(Version version, long timestamp, Map<String, Mark> marks) {
    Cell cell() {
        return version.cell();
    }
}
