package io.counters.tck;

import io.counters.spi.Deadline;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A write that is delayed on its way to the store: see {@link FaultyStore#holdNextWrite()}. Thread-safe. */
public final class HeldWrite {
    private static final Duration DELIVERY_TIMEOUT = Duration.ofSeconds(30);

    private volatile @Nullable Function<Deadline, ?> write;

    HeldWrite() {}

    void hold(Function<Deadline, ?> write) {
        this.write = write;
    }

    /** Returns whether a write has been caught. */
    public boolean isHeld() {
        return write != null;
    }

    /**
     * Sends the write to the store now, whatever faults are set, and discards the answer. Each call sends another copy.
     *
     * @throws IllegalStateException if no write has been caught
     */
    public void deliver() {
        Function<Deadline, ?> held = write;
        if (held == null) {
            throw new IllegalStateException("No write has been sent since holdNextWrite()");
        }
        var unused = held.apply(Deadline.after(DELIVERY_TIMEOUT));
    }
}
