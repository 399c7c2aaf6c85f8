package io.counters.core.stock;

import io.counters.HoldState;
import io.counters.core.write.Draft;
import io.counters.spi.StoredFormat;
import java.time.Instant;
import java.util.Optional;

/**
 * The marks of one id: the hold, its extensions, and its ending. They expire and are swept one by one, so the one that
 * expires last says everything by itself. A hold's or an extension's delta is the amount, and its expiry the retention
 * after its lapse time. An ending's delta is the amount if it was confirmed. A negative delta, in any of them, is an
 * amount that was released, and zero is a release that came before its hold. Times are in milliseconds.
 */
final class HoldMarks {
    /** The attribute that holds the last expiry of any extension that outlasts its {@link HoldId#extended} mark. */
    private static final String EXTENDED = "extended";

    private static final int ENDING = HoldId.MOST_EXTENSIONS + 1;
    private static final int NONE = -1;

    private final Draft draft;
    private final HoldId id;
    private final long retention;

    // Of the mark that expires last.
    private int slot = NONE;
    private long delta;
    private long expiry;

    /** A slot is not used again when its mark has expired, since a slower clock may still rely on that mark. */
    private int nextSlot;

    HoldMarks(Draft draft, HoldId id, long retention) {
        this.draft = draft;
        this.id = id;
        this.retention = retention;
        for (int at = 0; at <= id.extensions(); at++) {
            read(at);
        }
        read(ENDING);
    }

    /** Returns whether the hold may have extensions. It needs none of their marks declared. */
    static boolean mayBeExtended(Draft draft, HoldId id) {
        return draft.markedExpiry(id.extended()).isPresent() || draft.now().toEpochMilli() < extendedUntil(draft);
    }

    private static long extendedUntil(Draft draft) {
        String text = draft.attribute(EXTENDED);
        return text.isEmpty() ? 0 : StoredFormat.decode(() -> Ledger.millis(text, 0));
    }

    private String name(int at) {
        return at == ENDING ? id.ending() : id.hold(at);
    }

    private void read(int at) {
        String name = name(at);
        draft.markedExpiry(name)
                .ifPresent(found -> note(at, draft.markedDelta(name).orElseThrow(), found.toEpochMilli()));
    }

    private void note(int at, long markDelta, long markExpiry) {
        if (at != ENDING) {
            nextSlot = at + 1;
        }
        if (slot == NONE || markExpiry > expiry || (markExpiry == expiry && at < slot)) {
            slot = at;
            delta = markDelta;
            expiry = markExpiry;
        }
    }

    /** Returns the state as far as the marks know it. They do not show a lapse. */
    HoldState state() {
        if (slot == NONE) {
            return HoldState.NOT_FOUND;
        } else if (delta <= 0) {
            return HoldState.RELEASED;
        }
        return slot == ENDING ? HoldState.CONFIRMED : HoldState.HELD;
    }

    /** Returns the amount, or zero if no hold is known. */
    long amount() {
        return Math.abs(delta);
    }

    /** Returns the entry of a hold that has no ending. */
    long lapseTime() {
        return expiry - retention;
    }

    /** Returns whether a release has come and its hold has not. */
    boolean awaitsHold() {
        return slot == ENDING && delta == 0 && nextSlot == 0;
    }

    boolean canExtend() {
        return nextSlot < ENDING;
    }

    /** Returns false if the ending of an earlier hold of this id, which a faster clock has forgotten, is in the way. */
    boolean canEnd() {
        return draft.markedDelta(id.ending()).isEmpty();
    }

    void putHold(long amount, long lapseTime) {
        put(nextSlot, amount, lapseTime + retention);
    }

    /** Records an extension, and has {@link #mayBeExtended} say so for as long as its mark lasts. */
    void putExtension(long lapseTime) {
        long until = extendedUntil(draft);
        putHold(delta, lapseTime);
        Optional<Instant> announced = draft.markedExpiry(id.extended());
        if (announced.isEmpty()) {
            // A mark cannot be renewed, so this one leaves room for the later extensions.
            draft.putMark(id.extended(), 0, Optional.of(Instant.ofEpochMilli(expiry + retention)));
        } else if (announced.get().toEpochMilli() < expiry) {
            draft.setAttribute(EXTENDED, Long.toString(Math.max(until, expiry)));
        }
    }

    /** Records the hold that an earlier release was waiting for. */
    void putReleasedHold(long amount, long lapseTime) {
        put(nextSlot, -amount, Math.max(expiry, lapseTime + retention));
    }

    /**
     * Records the ending of a hold. Without it the other marks would read as a lapse, so it outlasts them by a second
     * retention: a sweeper whose clock is less than that ahead cannot take it from under anyone who still sees them.
     */
    void putEnding(boolean confirmed) {
        put(ENDING, confirmed ? delta : -delta, expiry + retention);
    }

    void putEarlyRelease(long now) {
        put(ENDING, 0, now + retention);
    }

    private void put(int at, long markDelta, long markExpiry) {
        draft.putMark(name(at), markDelta, Optional.of(Instant.ofEpochMilli(markExpiry)));
        note(at, markDelta, markExpiry);
    }
}
