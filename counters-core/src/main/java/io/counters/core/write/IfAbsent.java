package io.counters.core.write;

import io.counters.CounterNotFoundException;
import io.counters.core.call.Call;
import io.counters.spi.NewCell;

/**
 * What an operation does about a cell that does not exist. It may also throw.
 *
 * @param <R> the operation's result
 */
public sealed interface IfAbsent<R> {
    /** Returns this result. */
    record Answer<R>(R result) implements IfAbsent<R> {}

    /** Runs as if this cell existed. It is created only if the operation then writes to it or requires it. */
    record StartFrom<R>(NewCell blank) implements IfAbsent<R> {}

    /** Throws for a handle with {@code mustExist()}, whose cell was found absent. */
    static void checkAllowed(Call call, boolean createsIfAbsent) {
        if (!createsIfAbsent) {
            throw new CounterNotFoundException(call.describe(
                    "it was never created, or no longer exists; create it through a handle without mustExist()"));
        }
    }
}
