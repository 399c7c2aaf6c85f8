package io.counters.history;

import io.counters.CounterOutOfRangeException;
import io.counters.CountersException;
import io.counters.OutcomeUnknownException;

/** What a caller learnt about its call. */
public enum Ending {
    /** It took effect once, between its start and its end. */
    OK,
    /** The value stood in the way: a bound, a failed comparison or a closed latch. It never takes effect. */
    REFUSED,
    /** It never takes effect, and says nothing about the value. */
    FAILED,
    /** It takes effect at most once, at any time after its start. */
    UNKNOWN;

    /** What the library promises by throwing this. */
    public static Ending of(CountersException failure) {
        if (failure instanceof OutcomeUnknownException) {
            return UNKNOWN;
        }
        return failure instanceof CounterOutOfRangeException ? REFUSED : FAILED;
    }
}
