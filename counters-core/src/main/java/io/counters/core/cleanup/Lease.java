package io.counters.core.cleanup;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Decides, at each look at the lease cell, whether this client holds the lease and what it writes. The lease only saves
 * work: every removal is safe under any number of cleaners. One thread uses it at a time.
 */
final class Lease {
    /** A rival that finds more stamps than this since its last look adds none, so that a fleet does not crowd the cell. */
    private static final int ENOUGH_STAMPS = 4;

    /**
     * The cell's attributes, each empty if absent.
     *
     * @param holder the holder's {@link Stamp}
     * @param rival the last stamp of a client that did not hold the lease
     * @param progress the {@link Progress}
     */
    record State(String holder, String rival, String progress) {}

    private final String client;
    private final boolean shared;
    private final Timing timing;
    private Optional<State> last = Optional.empty();
    private long holderUnchangedSince;

    Lease(String client, boolean shared, Timing timing) {
        this.client = client;
        this.shared = shared;
        this.timing = timing;
    }

    /** What a look that begins now will do. It is pure, so it can be run on guesses and on any thread. */
    record Plan(Stamp own, Optional<State> last, boolean lastHasLapsed, boolean mayHold, Optional<Progress> progress) {
        State next(State found) {
            Optional<Stamp> holder = Stamp.parse(found.holder());
            boolean mine =
                    holder.filter(stamp -> stamp.client().equals(own.client())).isPresent();
            boolean lapsed = lastHasLapsed && last.orElseThrow().holder().equals(found.holder());
            // A holder that cleans only latches would keep the counters from ever being cleaned.
            boolean free = holder.map(stamp -> own.shared() && !stamp.shared()).orElse(true);
            if (mayHold && (mine || lapsed || free)) {
                String saved = progress.filter(any -> mine).map(Progress::text).orElse(found.progress());
                return new State(stampAfter(found.holder()), found.rival(), saved);
            }
            boolean crowded = last.filter(seen -> count(found.rival()) - count(seen.rival()) > ENOUGH_STAMPS)
                    .isPresent();
            return crowded ? found : new State(found.holder(), stampAfter(found.rival()), found.progress());
        }

        private String stampAfter(String previous) {
            return new Stamp(own.client(), count(previous) + 1, own.time(), own.shared()).text();
        }

        private static long count(String stamp) {
            return Stamp.parse(stamp).map(Stamp::count).orElse(0L);
        }
    }

    /** {@code progress} is saved if the lease is still this client's. */
    Plan plan(Instant time, long nanoTime, boolean mayHold, Optional<Progress> progress) {
        boolean lapsed = last.isPresent() && untilLapse(nanoTime) <= 0;
        return new Plan(new Stamp(client, 0, time, shared), last, lapsed, mayHold, progress);
    }

    /** Notes how a look has just left the cell, and returns the stamps that others renewed since the look before. */
    List<Stamp> looked(State found, State left, long nanoTime) {
        List<Stamp> renewed = last.stream()
                .flatMap(seen ->
                        Stream.concat(changed(seen.holder(), found.holder()), changed(seen.rival(), found.rival())))
                .filter(stamp -> !stamp.client().equals(client))
                .toList();
        if (last.filter(seen -> seen.holder().equals(left.holder())).isEmpty()) {
            holderUnchangedSince = nanoTime;
        }
        last = Optional.of(left);
        return renewed;
    }

    private static Stream<Stamp> changed(String before, String after) {
        return before.equals(after) ? Stream.empty() : Stamp.parse(after).stream();
    }

    boolean isOwn(State state) {
        return Stamp.parse(state.holder())
                .filter(stamp -> stamp.client().equals(client))
                .isPresent();
    }

    /** Returns how much longer the holder's stamp must stay as it was last seen, for the lease to be free. */
    long untilLapse(long nanoTime) {
        return holderUnchangedSince + timing.lease() - nanoTime;
    }
}
