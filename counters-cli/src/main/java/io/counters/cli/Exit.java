package io.counters.cli;

import io.counters.CounterNotFoundException;
import io.counters.CounterNotWritableException;
import io.counters.CounterOutOfRangeException;
import io.counters.LatchAbortedException;
import io.counters.LatchAlreadyExistsException;
import io.counters.LatchNotFoundException;
import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import java.util.Map;

/** The exit codes. Scripts depend on them. */
enum Exit {
    DONE(0, "Done"),
    FAILED(1, "An unexpected error, or the demo's totals differ"),
    USAGE(2, "Wrong arguments or input"),
    NOT_FOUND(3, "No such counter, latch, stock, quota, key or hold"),
    REFUSED(4, "Refused or not confirmed; nothing changed"),
    TIMED_OUT(5, "The latch did not open in time"),
    ABORTED(6, "The latch is aborted"),
    UNAVAILABLE(7, "The store was not reached; trying again is safe"),
    REJECTED(8, "The store rejected the request; trying again will not help"),
    UNKNOWN(9, "The write may or may not have been applied"),
    MISMATCHED(10, "The two sides of a backup, restore or copy differ");

    private static final Map<Class<?>, Exit> BY_EXCEPTION = Map.of(
            IllegalArgumentException.class, USAGE,
            CounterNotFoundException.class, NOT_FOUND,
            LatchNotFoundException.class, NOT_FOUND,
            CounterOutOfRangeException.class, REFUSED,
            CounterNotWritableException.class, REFUSED,
            LatchAlreadyExistsException.class, REFUSED,
            LatchAbortedException.class, ABORTED,
            StoreUnavailableException.class, UNAVAILABLE,
            StoreRejectedException.class, REJECTED,
            OutcomeUnknownException.class, UNKNOWN);

    final int code;
    final String meaning;

    Exit(int code, String meaning) {
        this.code = code;
        this.meaning = meaning;
    }

    static Exit of(Throwable thrown) {
        return thrown instanceof Failure failure ? failure.exit : BY_EXCEPTION.getOrDefault(thrown.getClass(), FAILED);
    }
}
