package io.counters.soak;

import java.util.List;

/**
 * What a soak saw on one store.
 *
 * @param counts one for each round, taken at the same point of it
 * @param microsOff the time of each call that was measured with clean-up off
 * @param microsOn the same with clean-up on
 * @param kills how often the process that was cleaning was killed
 * @param checks how many answers about live data were checked
 * @param losses those that were wrong
 * @param errors the calls, counts and cleaners that failed
 */
record Findings(
        String store,
        List<Count> counts,
        List<Long> microsOff,
        List<Long> microsOn,
        int kills,
        long checks,
        List<String> losses,
        List<String> errors) {
    /** The cells and marks that had been written by some time, and those that the store then held. */
    record Count(long written, long stored) {}
}
