package io.counters.support;

import io.counters.CountersException;
import io.counters.spi.Deadline;
import io.counters.spi.Reclaimed;
import java.util.Optional;
import java.util.function.Function;

/** The second half of {@link io.counters.spi.Store#remove}: the marks of a cell that is gone. */
public final class Leftovers {
    private Leftovers() {}

    /**
     * Removes a page after another, since millions at once would stall the store, and returns what {@code remove} is to
     * return. A failure is thrown only while the call has written nothing; if it lasts, the next call reports it.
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
}
