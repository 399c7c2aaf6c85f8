package io.counters.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.jdbc.Place;
import io.counters.jdbc.Row;
import io.counters.jdbc.StoredMark;
import io.counters.jdbc.Tables;
import io.counters.spi.Cell;
import io.counters.spi.Deadline;
import io.counters.spi.ItemResult;
import io.counters.spi.Lookup;
import io.counters.sqlite.Database.Work;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Runs each of the base's reads on one snapshot, and each of its deletions in the queue of writes. */
record SqliteTables(Database database, WriteQueue writes) implements Tables {
    @Override
    public List<ItemResult<Optional<Found>>> find(List<Lookup> lookups, Deadline deadline) {
        return readAll(
                lookups.stream()
                        .<Work<Optional<Found>>>map(lookup -> session -> Statements.find(session, lookup))
                        .toList(),
                Optional.empty(),
                deadline);
    }

    @Override
    public List<ItemResult<Boolean>> haveMarks(List<Cell> cells, Deadline deadline) {
        return readAll(
                cells.stream()
                        .<Work<Boolean>>map(cell -> session -> Statements.hasMarks(session, cell))
                        .toList(),
                false,
                deadline);
    }

    private <T> List<ItemResult<T>> readAll(List<Work<T>> items, T ifBlank, Deadline deadline) {
        List<ItemResult<T>> blank = Collections.nCopies(items.size(), new ItemResult.Answered<>(ifBlank));
        return Batch.run(items, deadline, work -> database.read(deadline, blank, work));
    }

    @Override
    public List<Row> cellsUnder(String prefix, byte[] from, Deadline deadline) {
        return database.read(
                deadline, List.of(), session -> Statements.cellsUnder(session, prefix, new String(from, UTF_8)));
    }

    @Override
    public List<Row> marksUnder(String prefix, Place from, Deadline deadline) {
        return database.read(deadline, List.of(), session -> Statements.marksUnder(session, prefix, from));
    }

    @Override
    public List<Row> marksOfCell(Place from, Deadline deadline) {
        return database.read(deadline, List.of(), session -> Statements.marksOfCell(session, from));
    }

    @Override
    public int deleteCell(String key, long epoch, Deadline deadline) {
        return writes.write(deadline, session -> {
            if (Statements.cell(session, key)
                    .filter(cell -> cell.epoch() == epoch)
                    .isPresent()) {
                Statements.deleteCell(session, key);
            }
            return Statements.deleteMarks(session, key, epoch);
        });
    }

    @Override
    public int deleteMarks(List<StoredMark> marks, Deadline deadline) {
        return writes.write(deadline, session -> {
            int deleted = 0;
            for (StoredMark mark : marks) {
                deleted += Statements.deleteMark(session, mark);
            }
            return deleted;
        });
    }
}
