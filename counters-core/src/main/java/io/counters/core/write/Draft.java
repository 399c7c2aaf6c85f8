package io.counters.core.write;

import io.counters.spi.Cell;
import io.counters.spi.Condition;
import io.counters.spi.Effect;
import io.counters.spi.Mark;
import io.counters.spi.Snapshot;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A cell as a batch of operations would leave it, starting from a guess. It notes what each decision depended on, so
 * that the whole batch becomes one change whose condition is as wide as it can be: wherever that condition holds,
 * every operation decides as it did here. Pure, and not thread-safe.
 */
public final class Draft {
    private final Cell start;
    private final Map<String, Mark> storedMarks;
    private final Instant now;
    private final Map<String, String> attributesRead = new HashMap<>();
    private final Map<String, String> attributesWritten = new HashMap<>();
    private final Map<String, Mark> marksWritten = new LinkedHashMap<>();
    private Optional<Instant> expiry = Optional.empty();
    private long value;
    private boolean assigned;
    private boolean cellRequired;
    private int writes;

    // How far the real starting value may lie below and above the guess. Unsigned, since they span all of long.
    private long slackDown;
    private long slackUp;

    Draft(Snapshot guess, Instant now) {
        this.start = guess.cell();
        this.storedMarks = guess.marks();
        this.now = now;
        this.value = start.value();
        this.slackDown = value - Long.MIN_VALUE;
        this.slackUp = Long.MAX_VALUE - value;
    }

    /** Returns the cell, for the parts that never change: its epoch, and attributes that only its creator writes. */
    public Cell cell() {
        return start;
    }

    public Instant now() {
        return now;
    }

    /** Returns the value, to be given as a result. A decision must use {@link #within} instead. */
    public long value() {
        return value;
    }

    /** Returns whether the value lies from {@code low} to {@code high}. */
    public boolean within(long low, long high) {
        if (value < low) {
            dependOn(Long.MIN_VALUE, low - 1);
            return false;
        }
        if (value > high) {
            dependOn(high + 1, Long.MAX_VALUE);
            return false;
        }
        dependOn(low, high);
        return true;
    }

    private void dependOn(long low, long high) {
        if (!assigned) {
            slackDown = Long.compareUnsigned(value - low, slackDown) < 0 ? value - low : slackDown;
            slackUp = Long.compareUnsigned(high - value, slackUp) < 0 ? high - value : slackUp;
        }
    }

    /** Adds, unless that would overflow. */
    public boolean tryAdd(long delta) {
        return tryAdd(delta, Long.MIN_VALUE, Long.MAX_VALUE);
    }

    /** Adds, unless that would raise the value to above {@code max} or lower it to below {@code min}. */
    public boolean tryAdd(long delta, long min, long max) {
        boolean fits = true;
        if (delta > 0) {
            fits = max >= Long.MIN_VALUE + delta && within(Long.MIN_VALUE, max - delta);
        } else if (delta < 0) {
            fits = min <= Long.MAX_VALUE + delta && within(min - delta, Long.MAX_VALUE);
        }
        if (fits) {
            value += delta;
            writes++;
        }
        return fits;
    }

    public void set(long newValue) {
        value = newValue;
        assigned = true;
        writes++;
    }

    /** Returns the attribute, or the empty text. */
    public String attribute(String name) {
        String written = attributesWritten.get(name);
        return written != null ? written : attributesRead.computeIfAbsent(name, start::attribute);
    }

    public void setAttribute(String name, String text) {
        attributesWritten.put(name, text);
        writes++;
    }

    /** Returns the mark unless it is absent or expired. The operation must have declared it. */
    public Optional<Mark> mark(String name) {
        Mark mark = marksWritten.getOrDefault(name, storedMarks.get(name));
        return mark == null || mark.isExpired(now) ? Optional.empty() : Optional.of(mark);
    }

    /** Writes a mark that {@link #mark} found absent. Its result, if it has one, is a {@link #value()}. */
    public void putMark(Mark mark) {
        marksWritten.put(mark.name(), mark);
        writes++;
    }

    public void expireAt(Instant time) {
        expiry = Optional.of(time);
        writes++;
    }

    /** Has an absent cell created although nothing is written to it. */
    public void requireCell() {
        cellRequired = true;
    }

    boolean isCellRequired() {
        return cellRequired;
    }

    /** Returns a number that rises with each write. */
    public int writes() {
        return writes;
    }

    Condition condition(Set<String> declaredMarks) {
        Set<String> absent = new LinkedHashSet<>(declaredMarks);
        absent.removeIf(
                name -> storedMarks.containsKey(name) && !storedMarks.get(name).isExpired(now));
        return deltaOverflows()
                ? new Condition(start.value(), start.value(), attributesRead, absent)
                : new Condition(start.value() - slackDown, start.value() + slackUp, attributesRead, absent);
    }

    Effect effect() {
        boolean assigns = assigned || deltaOverflows();
        List<Mark> marks = marksWritten.values().stream()
                .map(mark -> mark.shiftedBy(-start.value()))
                .toList();
        return new Effect(assigns, assigns ? value : value - start.value(), attributesWritten, marks, expiry);
    }

    /** Several adds can move the value further than one {@code long} can say; that batch is a compare-and-set. */
    private boolean deltaOverflows() {
        long delta = value - start.value();
        return !assigned && ((value ^ start.value()) & (value ^ delta)) < 0;
    }
}
