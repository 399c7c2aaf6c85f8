package io.counters;

import java.time.Instant;
import java.util.Optional;

/** What was in force for one id of a {@link Stock} at some moment of a call. Immutable. */
public interface Hold {
    /** Returns where it stands. */
    HoldState state();

    /** Returns the amount that was asked for, or zero if the stock knows of none. */
    long amount();

    /** Returns when it lapses or lapsed, if it is {@link HoldState#HELD} or {@link HoldState#LAPSED}. */
    Optional<Instant> lapsesAt();
}
