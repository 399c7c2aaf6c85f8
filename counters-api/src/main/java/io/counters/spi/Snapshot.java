package io.counters.spi;

import java.util.Map;

/**
 * A cell and some of its marks. The marks are read together with the cell or after it, while that incarnation still
 * exists, so a mark that is missing here was absent when the cell had this value.
 *
 * @param cell the cell
 * @param marks those of the marks asked for that exist, by name
 */
public record Snapshot(Cell cell, Map<String, Mark> marks) {}
