package io.counters.hbase;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.counters.CountersException;
import io.counters.OutcomeUnknownException;
import io.counters.spi.Cell;
import io.counters.spi.CellRecord;
import io.counters.spi.Change;
import io.counters.spi.Deadline;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Receipts;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hbase.HConstants;

/** Creates, changes and removes cells by compare-and-swap, and remembers what it wrote last to save a read. */
final class Writer {
    private static final long REMEMBERED_BYTES = 32 << 20;

    private final Rows rows;
    private final Cache<String, Version> remembered = Caffeine.newBuilder()
            .maximumWeight(REMEMBERED_BYTES)
            .<String, Version>weigher((key, version) -> version.approximateHeapBytes())
            .executor(Runnable::run)
            .build();

    Writer(Rows rows) {
        this.rows = rows;
    }

    Cell create(NewCell cell, Deadline deadline) {
        Optional<Row> found = rows.read(cell.key(), Set.of(), deadline);
        boolean inserted = false;
        try {
            // A put that a delete hides still reports success, so only reading it back shows that it exists.
            while (found.isEmpty()) {
                long timestamp =
                        inserted ? rows.timestampAboveDelete(cell.key(), deadline) : HConstants.LATEST_TIMESTAMP;
                Version first = Version.stamp(new CellRecord(cell.withNewEpoch(), Receipts.NONE));
                inserted |= rows.insert(first, timestamp, deadline);
                found = rows.read(cell.key(), Set.of(), deadline);
            }
        } catch (CountersException e) {
            throw inserted ? new OutcomeUnknownException("the new row was not read back: " + e.getMessage(), e) : e;
        }
        if (Layout.isStamped(found.get().version().valueText())) {
            remembered.put(cell.key(), found.get().version());
        }
        return found.get().cell();
    }

    Outcome apply(Change change, Deadline deadline) {
        Set<String> marks = change.condition().absentMarks();
        Version last = remembered.getIfPresent(change.key());
        if (last != null
                && marks.isEmpty()
                && last.stored().step(change, Map.of()) instanceof CellRecord.Write write
                && swap(last, write, change, deadline)) {
            return write.outcome();
        }
        Optional<Row> found = readToWrite(change.key(), marks, deadline);
        if (found.isEmpty()) {
            return new Outcome.Gone();
        }
        Version current = found.get().version();
        CellRecord.Step step = current.stored().step(change, found.get().marks());
        boolean lost = step instanceof CellRecord.Write write && !swap(current, write, change, deadline);
        return lost ? new Outcome.Conflict() : step.outcome();
    }

    void remove(String key, long epoch, Deadline deadline) {
        remembered.invalidate(key);
        Optional<Row> found;
        do {
            found = readToWrite(key, Set.of(), deadline)
                    .filter(row -> row.cell().epoch() == epoch);
        } while (found.isPresent() && !rows.delete(found.get(), deadline));
    }

    // A bare number, put there by hand, can be put there again, and a late write that expects it would then apply.
    private Optional<Row> readToWrite(String key, Set<String> marks, Deadline deadline) {
        Optional<Row> found = rows.read(key, marks, deadline);
        while (found.isPresent() && !Layout.isStamped(found.get().version().valueText())) {
            rows.restamp(found.get(), deadline);
            found = rows.read(key, marks, deadline);
        }
        return found;
    }

    private boolean swap(Version old, CellRecord.Write write, Change change, Deadline deadline) {
        Version next = Version.stamp(write.next());
        boolean swapped = rows.replace(old, next, write.marks(), change.time(), deadline);
        if (swapped) {
            remembered.put(change.key(), next);
        } else {
            remembered.asMap().remove(change.key(), old);
        }
        return swapped;
    }
}
