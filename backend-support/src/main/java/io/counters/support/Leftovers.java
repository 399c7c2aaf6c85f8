package io.counters.support;

import io.counters.CountersException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.spi.Deadline;
import io.counters.spi.Reclaimed;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Removes marks in several requests, within the deadline, and never reports that nothing was written once some went. */
public final class Leftovers {
    private Leftovers() {}

    /**
     * Removes the marks of a cell that is gone, a page after another, since millions at once would stall the store.
     * Returns what {@link io.counters.spi.Store#remove} is to return. A failure is thrown only while the call has
     * written nothing; if it lasts, the next call reports it.
     *
     * <p>Remove the cell before this, and not with the first page: false also promises that the cell is gone.
     *
     * @param wrote whether this call has removed the cell
     * @param removePage takes the cursor of the page before, at first empty, and gives none after the last page
     */
    public static boolean remove(boolean wrote, Function<Optional<String>, Reclaimed> removePage, Deadline deadline) {
        boolean written = wrote;
        Optional<String> cursor = Optional.empty();
        try {
            long began;
            do {
                began = System.nanoTime();
                Reclaimed page = removePage.apply(cursor);
                written |= page.removed() > 0;
                cursor = page.next();
            } while (cursor.isPresent() && Deadlines.fitsAnotherStep(deadline, began));
            return cursor.isEmpty();
        } catch (CountersException e) {
            // Also at a timeout: callers repeat a false for ever, and only a failure makes their attempts longer.
            if (!written) {
                throw e;
            }
            return false;
        }
    }

    /**
     * Works through the parts of one step of {@link io.counters.spi.Store#reclaimWithin}, and returns what that is to
     * return. The step ends before a part for which time is short, or which is turned away after others have removed
     * something; if that failure lasts, the next step reports it.
     *
     * @param removePart gives a cursor only to end the step there
     * @param cursorAt gives the cursor that starts at a part
     * @param next the cursor after the last part
     */
    public static <P> Reclaimed reclaim(
            List<P> parts,
            Function<P, Reclaimed> removePart,
            Function<P, Optional<String>> cursorAt,
            Optional<String> next,
            Deadline deadline) {
        long removed = 0;
        boolean hasTime = true;
        for (P part : parts) {
            if (!hasTime) {
                return new Reclaimed(removed, cursorAt.apply(part));
            }
            long began = System.nanoTime();
            try {
                Reclaimed done = removePart.apply(part);
                removed += done.removed();
                if (done.next().isPresent()) {
                    return new Reclaimed(removed, done.next());
                }
            } catch (StoreUnavailableException | StoreRejectedException e) {
                if (removed == 0) {
                    throw e;
                }
                return new Reclaimed(removed, cursorAt.apply(part));
            }
            hasTime = Deadlines.fitsAnotherStep(deadline, began);
        }
        return new Reclaimed(removed, next);
    }
}
