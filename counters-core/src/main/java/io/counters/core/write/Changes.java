package io.counters.core.write;

import io.counters.core.call.Context;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Condition;
import io.counters.spi.Effect;
import io.counters.spi.Outcome;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Gives one client's changes the id and the sequence by which their receipts are found. Thread-safe. */
public final class Changes {
    private final Context context;
    private final long writer;
    private final AtomicLong lastSequence = new AtomicLong();

    public Changes(Context context) {
        this.context = context;
        this.writer = context.random().nextLong() >>> 1;
    }

    /** Returns a change under a new sequence. These rise client-wide, so forgetting an idle cell restarts nothing. */
    public Change next(Cell cell, Instant time, Condition condition, Effect effect) {
        long micros = TimeUnit.MILLISECONDS.toMicros(context.clock().millis());
        long sequence = lastSequence.updateAndGet(last -> Math.max(last + 1, micros));
        return new Change(cell.key(), cell.epoch(), writer, sequence, time, condition, effect, false);
    }

    /** Lifts later sequences over the floor of a cell's receipts, if the outcome shows one. */
    public void learnFrom(Outcome outcome) {
        if (outcome instanceof Outcome.Forgotten forgotten) {
            lastSequence.accumulateAndGet(forgotten.newest(), Math::max);
        }
    }
}
