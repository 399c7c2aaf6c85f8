package io.counters.core.write;

import java.time.Instant;

/** Has a cell removed if it has expired, whichever site's it is, and gives whether it is gone. */
public record RemoveIfExpired() implements Operation<Boolean> {
    @Override
    public Boolean apply(Draft draft) {
        return false;
    }

    @Override
    public IfAbsent<Boolean> ifAbsent(Instant now) {
        return new IfAbsent.Answer<>(true);
    }

    @Override
    public boolean sweeps() {
        return true;
    }
}
