package io.counters.core.stock;

import io.counters.StockLevel;
import io.counters.spi.StoredFormat;
import java.time.Instant;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The amounts of a stock. What is held is summed by lapse time, so that its size does not depend on the number of holds.
 * Every entry lies above the watermark, which is the last time that has lapsed, so a lapsed entry never comes back
 * whatever the clocks say. Only {@link #add} changes the total. Times are in milliseconds. Pure, and not thread-safe.
 */
final class Ledger {
    /** The text of the holds of a new stock. */
    static final String NO_HOLDS = "0";

    /** A stored time or retention above this is damage, and sums of a few of them could overflow. */
    private static final long MOST_MILLIS = Long.MAX_VALUE / 8;

    private static final long FINEST_LATENESS = 100;
    private static final int LATENESS_SHARE = 16;

    private record Level(long available, long held, long confirmed, Optional<Instant> nextLapseAt)
            implements StockLevel {}

    private final NavigableMap<Long, Long> entries = new TreeMap<>();
    private long available;
    private long confirmed;
    private long total;
    private long watermark;
    private boolean holdsChanged;

    private Ledger(long available, String confirmed, String holds) {
        this.available = checked(available, 0, Long.MAX_VALUE);
        this.confirmed = checked(Long.parseLong(confirmed), 0, Long.MAX_VALUE);
        this.total = Math.addExact(available, this.confirmed);
        String[] words = holds.split("_", -1);
        this.watermark = millis(words[0], 0);
        long time = 0;
        for (int i = 1; i < words.length; i++) {
            int dot = words[i].indexOf('.');
            time = checked(time + millis(words[i].substring(0, dot), 1), watermark + 1, MOST_MILLIS);
            long amount = checked(Long.parseLong(words[i].substring(dot + 1)), 1, Long.MAX_VALUE);
            total = Math.addExact(total, amount);
            entries.put(time, amount);
        }
    }

    /** Reads the stored form, or throws as {@link StoredFormat#decode} does. */
    static Ledger parse(long available, String confirmed, String holds) {
        return StoredFormat.decode(() -> new Ledger(available, confirmed, holds));
    }

    /** Reads a stored time or duration, or throws {@link IllegalArgumentException}. */
    static long millis(String text, long least) {
        return checked(Long.parseLong(text), least, MOST_MILLIS);
    }

    private static long checked(long number, long least, long most) {
        if (number < least || number > most) {
            throw new IllegalArgumentException(number + " is not from " + least + " to " + most);
        }
        return number;
    }

    /**
     * Returns the watermark, then {@code _TIME.AMOUNT} for each entry, each time counted from the entry before. Every
     * write carries the text twice, so it is short, and no store has to escape its separators.
     */
    String holdsText() {
        StringBuilder text = new StringBuilder().append(watermark);
        long previous = 0;
        for (Map.Entry<Long, Long> entry : entries.entrySet()) {
            text.append('_').append(entry.getKey() - previous).append('.').append(entry.getValue());
            previous = entry.getKey();
        }
        return text.toString();
    }

    boolean holdsChanged() {
        return holdsChanged;
    }

    long available() {
        return available;
    }

    long confirmed() {
        return confirmed;
    }

    StockLevel level() {
        Optional<Instant> next =
                Optional.ofNullable(entries.firstEntry()).map(entry -> Instant.ofEpochMilli(entry.getKey()));
        return new Level(available, total - available - confirmed, confirmed, next);
    }

    /** Returns the time from which a new hold counts. A slow clock must not place one among those that have lapsed. */
    long present(long now) {
        return Math.max(now, watermark);
    }

    /** Returns the entry for a hold of this duration. Steps are powers of two, so that durations share entries. */
    long lapseTime(long now, long duration) {
        long step = Long.highestOneBit(Math.max(FINEST_LATENESS, duration / LATENESS_SHARE));
        return (present(now) + duration + step - 1) / step * step;
    }

    boolean hasLapsed(long time) {
        return time <= watermark;
    }

    boolean holds(long time, long amount) {
        return entries.getOrDefault(time, 0L) >= amount;
    }

    /** Gives back what is due. The watermark stops at the last such entry, so a fast clock moves it no further. */
    void lapseDue(long now) {
        Long last = entries.floorKey(now);
        if (last != null) {
            lapseThrough(last);
        }
    }

    /** Raises the watermark to this time, and gives back all that is held until then. */
    void lapseThrough(long time) {
        Map<Long, Long> due = entries.headMap(time, true);
        due.values().forEach(amount -> available += amount);
        due.clear();
        watermark = time;
        holdsChanged = true;
    }

    boolean hasRoomFor(long amount) {
        return amount <= Long.MAX_VALUE - total;
    }

    void add(long amount) {
        available += amount;
        total += amount;
    }

    void hold(long time, long amount) {
        entries.merge(time, amount, Long::sum);
        available -= amount;
        holdsChanged = true;
    }

    /** Gives back an amount that the entry {@link #holds}. */
    void release(long time, long amount) {
        entries.computeIfPresent(time, (same, held) -> held == amount ? null : held - amount);
        available += amount;
        holdsChanged = true;
    }

    /** Sells an amount that the entry {@link #holds}. */
    void confirm(long time, long amount) {
        release(time, amount);
        available -= amount;
        confirmed += amount;
    }
}
