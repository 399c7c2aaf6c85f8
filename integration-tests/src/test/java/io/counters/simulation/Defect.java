package io.counters.simulation;

import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Outcome;
import io.counters.spi.Store;

/** A safeguard taken out of the store, to show that the checks notice. */
enum Defect {
    NONE,
    /** Nothing is remembered of a change: a copy applies again, and a fence finds nothing. */
    NO_RECEIPTS,
    /** A fence reports the receipt if there is one, but does not stop a change that is still on its way. */
    NO_FENCE,
    /** A change applies to whichever incarnation has its key. */
    NO_EPOCH_CHECK;

    /** A sequence that no pruning reaches. */
    private static final long FAR_AHEAD = Long.MAX_VALUE / 2;

    /** {@code stranger} is a writer that the store has not seen. */
    Outcome apply(Store store, Change change, Cell stored, long stranger, boolean arrivedBefore) {
        boolean unrecorded = this == NO_RECEIPTS || (this == NO_FENCE && change.fence() && !arrivedBefore);
        return store.apply(
                new Change(
                        change.key(),
                        this == NO_EPOCH_CHECK ? stored.epoch() : change.epoch(),
                        unrecorded ? stranger : change.writer(),
                        unrecorded ? FAR_AHEAD : change.sequence(),
                        change.time(),
                        change.condition(),
                        change.effect(),
                        change.fence()),
                Server.NO_HURRY);
    }
}
