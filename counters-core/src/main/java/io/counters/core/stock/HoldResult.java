package io.counters.core.stock;

import io.counters.Hold;
import io.counters.HoldState;
import java.time.Instant;
import java.util.Optional;

/** What a call on a hold returns. */
record HoldResult(HoldState state, long amount, Optional<Instant> lapsesAt) implements Hold {
    HoldResult(HoldState state, long amount) {
        this(state, amount, Optional.empty());
    }

    HoldResult(HoldState state, long amount, long lapseTime) {
        this(state, amount, Optional.of(Instant.ofEpochMilli(lapseTime)));
    }
}
