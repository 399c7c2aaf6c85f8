package io.counters.tck;

import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Condition;
import io.counters.spi.Effect;
import io.counters.spi.Mark;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Makes the changes of one writer, numbered and timed as a client does it. */
final class Writer {
    private final long id = ThreadLocalRandom.current().nextLong() >>> 1;
    private final Clock clock;
    private long sequence;

    Writer(Clock clock) {
        this.clock = clock;
    }

    synchronized Change change(Cell cell, Condition condition, Effect effect) {
        Instant now = clock.instant();
        sequence = Math.max(sequence + 1, TimeUnit.MILLISECONDS.toMicros(now.toEpochMilli()));
        return new Change(cell.key(), cell.epoch(), id, sequence, now, condition, effect, false);
    }

    synchronized void skipPast(long newest) {
        sequence = Math.max(sequence, newest);
    }

    Change add(Cell cell, long delta) {
        return add(cell, delta, List.of());
    }

    /** Adds wherever that cannot overflow, if the marks are absent, and writes them. */
    Change add(Cell cell, long delta, List<Mark> marks) {
        Set<String> names = marks.stream().map(Mark::name).collect(Collectors.toSet());
        return change(
                cell,
                new Condition(lowestFor(delta), highestFor(delta), Map.of(), names),
                new Effect(false, delta, Map.of(), marks, Optional.empty()));
    }

    Change addWithin(Cell cell, long delta, long low, long high) {
        return change(
                cell,
                new Condition(low, high, Map.of(), Set.of()),
                new Effect(false, delta, Map.of(), List.of(), Optional.empty()));
    }

    Change assign(Cell cell, long value) {
        return change(cell, Condition.NONE, new Effect(true, value, Map.of(), List.of(), Optional.empty()));
    }

    Change setAttributes(Cell cell, Map<String, String> expected, Map<String, String> written) {
        return change(
                cell,
                new Condition(Long.MIN_VALUE, Long.MAX_VALUE, expected, Set.of()),
                new Effect(false, 0, written, List.of(), Optional.empty()));
    }

    Change expireAt(Cell cell, Instant expiry) {
        return change(cell, Condition.NONE, new Effect(false, 0, Map.of(), List.of(), Optional.of(expiry)));
    }

    static long lowestFor(long delta) {
        return delta < 0 ? Long.MIN_VALUE - delta : Long.MIN_VALUE;
    }

    static long highestFor(long delta) {
        return delta > 0 ? Long.MAX_VALUE - delta : Long.MAX_VALUE;
    }
}
