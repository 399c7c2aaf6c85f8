package io.counters.spi;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A cell with its receipts, and the atomic step as a pure function. A store that compares and swaps calls
 * {@link #step} and writes the result; one that runs the step on its server must give the same answers.
 *
 * @param cell the cell
 * @param receipts its receipts
 */
public record CellRecord(Cell cell, Receipts receipts) {
    /** What {@link #step} decided. */
    public sealed interface Step {
        /** Returns the answer to the change. */
        Outcome outcome();
    }

    /**
     * Nothing is to be written. The answer is good only if the record was read during this request.
     *
     * @param outcome the answer
     */
    public record Answer(Outcome outcome) implements Step {}

    /**
     * The record and marks are to be written atomically, if the stored record is still the one that was stepped.
     *
     * @param next the record to write
     * @param marks the marks to write, in place of expired ones of the same names
     * @param outcome the answer once that has succeeded
     */
    public record Write(CellRecord next, List<Mark> marks, Outcome outcome) implements Step {}

    /**
     * Decides a change: the epoch first, then the receipts, then the condition.
     *
     * @param marks those of the condition's marks that exist, by name
     */
    public Step step(Change change, Map<String, Mark> marks) {
        if (cell.epoch() != change.epoch()) {
            return new Answer(new Outcome.Gone());
        }
        Optional<Outcome> known = receipts.answer(change);
        if (known.isPresent()) {
            return new Answer(known.get());
        }
        if (change.fence()) {
            return write(change, cell, OptionalLong.empty());
        }
        Snapshot found = new Snapshot(cell, marks);
        if (!change.condition().holds(found, change.time())) {
            return new Answer(new Outcome.Refused(found));
        }
        return write(change, change.effect().applyTo(cell, change.time()), OptionalLong.of(cell.value()));
    }

    private Write write(Change change, Cell next, OptionalLong before) {
        Receipt receipt = new Receipt(change.sequence(), before);
        return new Write(
                new CellRecord(next, receipts.with(change, receipt)),
                change.effect().marksFrom(cell.value()),
                receipt.outcome());
    }
}
