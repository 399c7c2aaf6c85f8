package io.counters.hbase;

import io.counters.CountersException;
import io.counters.OutcomeUnknownException;
import io.counters.spi.Cell;
import io.counters.spi.CellRecord;
import io.counters.spi.Change;
import io.counters.spi.Deadline;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Receipts;
import io.counters.support.Plan;
import io.counters.support.RememberedRecords;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.hbase.HConstants;
import org.jspecify.annotations.Nullable;

/** Plans how to create, change and remove cells by compare-and-swap, and remembers what it wrote last to save a read. */
final class Writer {
    private static final long REMEMBERED_BYTES = 32 << 20;
    private static final int RECENT_CHANGES = 32;

    private final Rows rows;
    private final Map<String, Version> remembered = RememberedRecords.newMap(REMEMBERED_BYTES, Version::stored);

    /** How often a remembered version has lately been stale. It is a hint, so a lost update does no harm. */
    private volatile double staleShare;

    Writer(Rows rows) {
        this.rows = rows;
    }

    Plan<Action, Cell> create(NewCell cell, Deadline deadline) {
        return findOrInsert(cell, false, deadline).map(found -> {
            if (Layout.isStamped(found.version().valueText())) {
                remembered.put(cell.key(), found.version());
            }
            return found.cell();
        });
    }

    // A put that a delete hides still reports success, so only reading it back shows that it exists.
    private Plan<Action, Row> findOrInsert(NewCell cell, boolean inserted, Deadline deadline) {
        return Rows.read(cell.key(), Set.of())
                .then(found -> found.map(Plan::<Action, Row>done).orElseGet(() -> insert(cell, inserted, deadline)));
    }

    private Plan<Action, Row> insert(NewCell cell, boolean again, Deadline deadline) {
        long timestamp = again ? rows.timestampAboveDelete(cell.key(), deadline) : HConstants.LATEST_TIMESTAMP;
        Version first = Version.stamp(new CellRecord(cell.withNewEpoch(), Receipts.NONE));
        return Rows.insert(first, timestamp).then(inserted -> {
            Plan<Action, Row> rest = findOrInsert(cell, again || inserted, deadline);
            return inserted && !again
                    ? rest.recover(CountersException.class, e -> {
                        throw new OutcomeUnknownException("the new row was not read back: " + e.getMessage(), e);
                    })
                    : rest;
        });
    }

    Plan<Action, Outcome> apply(Change change) {
        return apply(change, true);
    }

    /** One stale version costs a whole batch its saving, so while most are stale a batch begins with its reads. */
    Function<Change, Plan<Action, Outcome>> applyingMany() {
        boolean guess = staleShare < 0.5;
        return change -> apply(change, guess);
    }

    private Plan<Action, Outcome> apply(Change change, boolean guess) {
        Version last = remembered.get(change.key());
        if (guess
                && last != null
                && change.condition().absentMarks().isEmpty()
                && last.stored().step(change, Map.of()) instanceof CellRecord.Write write) {
            return swap(last, write, change).then(swapped -> {
                noteMemory(!swapped);
                return swapped ? Plan.done(write.outcome()) : readAndApply(change, null);
            });
        }
        return readAndApply(change, last);
    }

    private Plan<Action, Outcome> readAndApply(Change change, @Nullable Version untried) {
        return readToWrite(change.key(), change.condition().absentMarks()).then(found -> {
            if (found.isEmpty()) {
                return Plan.done(new Outcome.Gone());
            }
            Version current = found.get().version();
            if (untried != null) {
                noteMemory(!untried.valueText().equals(current.valueText()));
            }
            CellRecord.Step step = current.stored().step(change, found.get().marks());
            return step instanceof CellRecord.Write write
                    ? swap(current, write, change).map(swapped -> swapped ? write.outcome() : new Outcome.Conflict())
                    : Plan.done(step.outcome());
        });
    }

    private void noteMemory(boolean stale) {
        double before = staleShare;
        staleShare = before + ((stale ? 1 : 0) - before) / RECENT_CHANGES;
    }

    /** Answers true, once no cell of this epoch is under the key. */
    Plan<Action, Boolean> remove(String key, long epoch) {
        remembered.remove(key);
        return readToWrite(key, Set.of())
                .then(found -> found.filter(row -> row.cell().epoch() == epoch)
                        .map(Rows::delete)
                        .orElseGet(() -> Plan.done(true)))
                .then(gone -> gone ? Plan.done(true) : remove(key, epoch));
    }

    // A bare number, put there by hand, can be put there again, and a late write that expects it would then apply.
    private static Plan<Action, Optional<Row>> readToWrite(String key, Set<String> marks) {
        return Rows.read(key, marks)
                .then(found -> found.isEmpty()
                                || Layout.isStamped(found.get().version().valueText())
                        ? Plan.done(found)
                        : Rows.restamp(found.get()).then(stamped -> readToWrite(key, marks)));
    }

    private Plan<Action, Boolean> swap(Version old, CellRecord.Write write, Change change) {
        Version next = Version.stamp(write.next());
        return Rows.replace(old, next, write.marks(), change.time()).map(swapped -> {
            if (swapped) {
                remembered.put(change.key(), next);
            } else {
                remembered.remove(change.key(), old);
            }
            return swapped;
        });
    }
}
