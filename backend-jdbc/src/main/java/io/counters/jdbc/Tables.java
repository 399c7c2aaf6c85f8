package io.counters.jdbc;

import io.counters.spi.Cell;
import io.counters.spi.Deadline;
import io.counters.spi.ItemResult;
import io.counters.spi.Lookup;
import java.util.List;
import java.util.Optional;

/**
 * The statements that {@link JdbcStore} needs of a database. Each method is one transaction, and fails as a
 * {@link io.counters.spi.Store} does. Rows have the columns that {@link Rows} reads, and pages are in the order of the
 * primary key's bytes. Thread-safe.
 */
public interface Tables {
    /** The rows of a full page. */
    int PAGE = 1_000;

    /** A cell's row, and those of the marks that were asked for, from one snapshot. */
    record Found(Row cell, List<Row> marks) {}

    /** Looks cells up, as a batch. */
    List<ItemResult<Optional<Found>>> find(List<Lookup> lookups, Deadline deadline);

    /** Tells whether each of these incarnations has a mark, as a batch. */
    List<ItemResult<Boolean>> haveMarks(List<Cell> cells, Deadline deadline);

    /** Returns a page of the prefix's cells, from this key on. */
    List<Row> cellsUnder(String prefix, byte[] from, Deadline deadline);

    /** Returns a page of the marks of the prefix's keys. */
    List<Row> marksUnder(String prefix, Place from, Deadline deadline);

    /** Returns a page of the marks that have the place's key and epoch. */
    List<Row> marksOfCell(Place from, Deadline deadline);

    /**
     * Deletes the cell if it has this epoch, and a page of that epoch's marks. It rejects a damaged cell.
     *
     * @return how many marks went
     */
    int deleteCell(String key, long epoch, Deadline deadline);

    /** Deletes those of the marks that have not been written anew since they were read, and returns how many. */
    int deleteMarks(List<StoredMark> marks, Deadline deadline);
}
