package io.counters.spi;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * A cell's receipts, from which a lost reply is settled.
 *
 * @param byWriter each writer's latest receipt
 * @param floor at least the highest sequence ever pruned; at or below it, having no receipt proves nothing
 */
public record Receipts(Map<Long, Receipt> byWriter, long floor) {
    /** A new cell's receipts. */
    public static final Receipts NONE = new Receipts(Map.of(), 0);

    private static final int MOST = 500;
    private static final int KEPT_WHEN_FULL = 400;
    private static final Duration MAX_AGE = Duration.ofMinutes(10);

    /** Returns the answer to a change that may have been seen before, or empty if it certainly is new. */
    public Optional<Outcome> answer(Change change) {
        Receipt receipt = byWriter.get(change.writer());
        if (receipt != null && receipt.sequence() == change.sequence()) {
            return Optional.of(receipt.outcome());
        }
        if (change.sequence() > (receipt == null ? floor : receipt.sequence())) {
            return Optional.empty();
        }
        long newest = byWriter.values().stream().mapToLong(Receipt::sequence).reduce(floor, Math::max);
        return Optional.of(new Outcome.Forgotten(newest));
    }

    /** Returns these receipts with the change's own. A writer that is new to the cell prunes the others' first. */
    public Receipts with(Change change, Receipt receipt) {
        Receipts kept = byWriter.containsKey(change.writer()) ? this : pruned(change.time());
        Map<Long, Receipt> next = new HashMap<>(kept.byWriter);
        next.put(change.writer(), receipt);
        return new Receipts(next, kept.floor);
    }

    /** Drops receipts older than 10 minutes and, if there are 500, all but the newest 400; the floor covers them. */
    public Receipts pruned(Instant now) {
        long[] sequences =
                byWriter.values().stream().mapToLong(Receipt::sequence).sorted().toArray();
        long stale = TimeUnit.MILLISECONDS.toMicros(now.minus(MAX_AGE).toEpochMilli());
        int dropped = sequences.length >= MOST ? sequences.length - KEPT_WHEN_FULL : 0;
        while (dropped < sequences.length && sequences[dropped] < stale) {
            dropped++;
        }
        if (dropped == 0) {
            return this;
        }
        long cut = sequences[dropped - 1];
        Map<Long, Receipt> kept = new HashMap<>(byWriter);
        kept.values().removeIf(receipt -> receipt.sequence() <= cut);
        return new Receipts(kept, Math.max(floor, cut));
    }
}
