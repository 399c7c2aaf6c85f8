package io.counters.core.write;

import io.counters.core.store.Expiry;
import io.counters.spi.Cell;
import io.counters.spi.Condition;
import io.counters.spi.Effect;
import io.counters.spi.Mark;
import io.counters.spi.Snapshot;
import io.counters.spi.StoredFormat;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * A cell as a batch of operations would leave it, starting from a guess. It notes what each decision depended on, so
 * that the whole batch becomes one change whose condition is as wide as it can be: wherever that condition holds,
 * every operation decides as it did here. That is so because an operation can learn nothing that the condition does
 * not cover: the value is either asked about, pinned, or handed out as a {@link Value}. Pure, and not thread-safe.
 */
public final class Draft {
    private final Cell start;
    private final Map<String, Mark> storedMarks;
    private final Set<String> declaredMarks;
    private final Instant now;
    private final Map<String, String> attributesRead = new HashMap<>();
    private final Map<String, String> attributesWritten = new HashMap<>();
    private final Map<String, Mark> marksWritten = new LinkedHashMap<>();
    private Optional<Instant> expiry = Optional.empty();
    private long value;
    private boolean assigned;
    private boolean cellRequired;
    private boolean lostRace;
    private int writes;
    private OptionalLong realStart = OptionalLong.empty();

    // How far the real starting value may lie below and above the guess. Unsigned, since they span all of long.
    private long slackDown;
    private long slackUp;

    Draft(Snapshot guess, Set<String> declaredMarks, Instant now) {
        this.declaredMarks = declaredMarks;
        this.start = guess.cell();
        this.storedMarks = guess.marks();
        this.now = now;
        this.value = start.value();
        this.slackDown = value - Long.MIN_VALUE;
        this.slackUp = Long.MAX_VALUE - value;
    }

    /** Returns the cell that the run began from. Of a guess, only its epoch and its creator's attributes are sure. */
    Cell cell() {
        return start;
    }

    public long epoch() {
        return start.epoch();
    }

    /** Returns the cell's expiry. A latch's or a quota's may have moved since; any other is fixed at creation. */
    public Optional<Instant> expiresAt() {
        return start.expiresAt();
    }

    /** Returns the time of some write of the cell. There may have been later ones, which no condition rules out. */
    public Instant knownWrite() {
        return start.updatedAt();
    }

    public Instant now() {
        return now;
    }

    /** Returns whether another's write has overtaken this batch, so that a narrow condition may never hold. */
    public boolean hasLostRace() {
        return lostRace;
    }

    void lostRace(boolean lost) {
        lostRace = lost;
    }

    /** Returns the value, to be given as a result. */
    public Value value() {
        return new Value(value, assigned ? () -> 0 : this::correction);
    }

    /** Returns the value, and makes the change a compare-and-set on it. */
    public long pinnedValue() {
        dependOn(value, value);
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

    /** Returns the attribute as it was at some time. It may have changed since, which no condition rules out. */
    public String knownAttribute(String name) {
        return attributesWritten.getOrDefault(name, start.attribute(name));
    }

    public void setAttribute(String name, String text) {
        attributesWritten.put(name, text);
        writes++;
    }

    /** Returns what the mark's call added, unless the mark is absent or expired. */
    public OptionalLong markedDelta(String name) {
        return mark(name).map(mark -> OptionalLong.of(mark.delta())).orElseGet(OptionalLong::empty);
    }

    /** Returns when the mark expires, unless it is absent, expired or permanent. */
    public Optional<Instant> markedExpiry(String name) {
        return mark(name).flatMap(Mark::expiresAt);
    }

    /** Returns the result of a mark that was written with one. */
    public Value markedResult(String name) {
        Mark mark = mark(name).orElseThrow();
        long result = StoredFormat.decode(mark.result()::getAsLong);
        return new Value(result, marksWritten.containsKey(name) ? this::correction : () -> 0);
    }

    private Optional<Mark> mark(String name) {
        if (!declaredMarks.contains(name)) {
            throw new IllegalStateException("An operation uses a mark that it has not declared");
        }
        Mark mark = marksWritten.getOrDefault(name, storedMarks.get(name));
        return mark == null || mark.isExpired(now) ? Optional.empty() : Optional.of(mark);
    }

    /** Writes a mark that is absent. */
    public void putMark(String name, long delta, Optional<Instant> expiresAt) {
        putMark(new Mark(name, delta, OptionalLong.empty(), expiresAt));
    }

    /** As {@link #putMark}, with the present value as its result. */
    void putMarkWithResult(String name, long delta, Optional<Instant> expiresAt) {
        if (assigned) {
            // A result is sent as an offset from the starting value, which the set has cut this one off from.
            slackDown = 0;
            slackUp = 0;
        }
        putMark(new Mark(name, delta, OptionalLong.of(value), expiresAt));
    }

    private void putMark(Mark mark) {
        if (mark(mark.name()).isPresent()) {
            throw new IllegalStateException("An operation writes a mark that exists");
        }
        marksWritten.put(mark.name(), mark);
        writes++;
    }

    /** Extends the expiry, unless another client has declared it over in the meantime. */
    public void expireAt(Instant time) {
        attribute(Expiry.ATTRIBUTE);
        expiry = Optional.of(expiry.filter(time::isBefore).orElse(time));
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

    /** Makes each {@link Value} readable, given the value that the store had before the change. */
    void settle(long before) {
        realStart = OptionalLong.of(before);
    }

    private long correction() {
        return realStart.orElseThrow(() -> new IllegalStateException("An operation reads a value that is only a guess"))
                - start.value();
    }

    Condition condition() {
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
