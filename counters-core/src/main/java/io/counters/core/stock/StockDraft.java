package io.counters.core.stock;

import io.counters.CounterNotWritableException;
import io.counters.CounterOutOfRangeException;
import io.counters.Hold;
import io.counters.HoldState;
import io.counters.StockLevel;
import io.counters.StoreUnavailableException;
import io.counters.core.call.Call;
import io.counters.core.store.CopyTag;
import io.counters.core.text.Text;
import io.counters.core.write.Draft;
import io.counters.core.write.KeyedAdd;
import io.counters.spi.StoredFormat;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The rules of a stock, for one run of one operation. A rule throws only before it writes a mark, and the amounts reach
 * the draft only through {@link #run}, so a refusal writes nothing. Times are in milliseconds. Pure.
 */
final class StockDraft {
    private static final String RETENTION = "retention";
    private static final String CONFIRMED = "confirmed";
    private static final String HOLDS = "holds";

    private final Draft draft;
    private final Call call;
    private final long now;
    private final long retention;
    private final boolean beingCopied;
    private final boolean lapses;
    private final Ledger ledger;
    private final long availableBefore;
    private final long confirmedBefore;

    /** Starts by giving back what is due, if the operation may write. Otherwise it sees only lapses that are stored. */
    StockDraft(Draft draft, Call call, boolean mayWrite) {
        this.draft = draft;
        this.call = call;
        this.now = draft.now().toEpochMilli();
        this.retention = StoredFormat.decode(() -> Ledger.millis(draft.attribute(RETENTION), 1));
        this.beingCopied = draft.attribute(CopyTag.ATTRIBUTE).equals(CopyTag.STARTED);
        this.lapses = mayWrite && !beingCopied;
        this.ledger = Ledger.parse(draft.pinnedValue(), draft.attribute(CONFIRMED), draft.attribute(HOLDS));
        this.availableBefore = ledger.available();
        this.confirmedBefore = ledger.confirmed();
        if (lapses) {
            ledger.lapseDue(now);
        }
    }

    static Map<String, String> firstAttributes(long retention) {
        return Map.of(RETENTION, Long.toString(retention), CONFIRMED, "0", HOLDS, Ledger.NO_HOLDS);
    }

    static String markOf(KeyedAdd add) {
        return "add:" + add.key();
    }

    /** Runs a rule, and writes the amounts that have changed. */
    <R> R run(Function<StockDraft, R> rule) {
        R result = rule.apply(this);
        if (ledger.available() != availableBefore) {
            draft.tryAdd(ledger.available() - availableBefore);
        }
        if (ledger.confirmed() != confirmedBefore) {
            draft.setAttribute(CONFIRMED, Long.toString(ledger.confirmed()));
        }
        if (ledger.holdsChanged()) {
            draft.setAttribute(HOLDS, ledger.holdsText());
        }
        return result;
    }

    StockLevel level() {
        return ledger.level();
    }

    boolean add(KeyedAdd add) {
        requireAllMarks();
        String mark = markOf(add);
        if (add.isRepeat(draft.markedDelta(mark), call)) {
            return true;
        }
        if (!ledger.hasRoomFor(add.delta())) {
            throw new CounterOutOfRangeException(call.describe("adding " + add.delta()
                    + " would take all that was put in past " + Long.MAX_VALUE + ", so nothing changed"));
        }
        if (ledger.available() + add.delta() < 0) {
            return false;
        }
        ledger.add(add.delta());
        draft.putMark(mark, add.delta(), Optional.of(Instant.ofEpochMilli(ledger.present(now) + retention)));
        return true;
    }

    Hold hold(HoldId id, long amount, long duration) {
        HoldMarks marks = find(id);
        if (marks.amount() != 0 && marks.amount() != amount) {
            throw new IllegalArgumentException(call.describe("the id " + Text.quoted(id.text()) + " was used to hold "
                    + marks.amount() + ", not " + amount + "; give each hold its own id"));
        }
        long time = ledger.lapseTime(now, duration);
        if (marks.awaitsHold()) {
            marks.putReleasedHold(amount, time);
        } else if (marks.state() == HoldState.NOT_FOUND) {
            if (ledger.available() < amount) {
                return new HoldResult(HoldState.REFUSED, amount);
            }
            ledger.hold(time, amount);
            marks.putHold(amount, time);
        }
        return inForce(marks);
    }

    Hold confirm(HoldId id) {
        HoldMarks marks = find(id);
        if (isHeld(marks)) {
            requireCanEnd(id, marks);
            ledger.confirm(marks.lapseTime(), marks.amount());
            marks.putEnding(true);
        }
        return inForce(marks);
    }

    Hold release(HoldId id) {
        HoldMarks marks = find(id);
        if (isHeld(marks)) {
            requireCanEnd(id, marks);
            ledger.release(marks.lapseTime(), marks.amount());
            marks.putEnding(false);
        } else if (marks.state() == HoldState.NOT_FOUND) {
            marks.putEarlyRelease(ledger.present(now));
        }
        return inForce(marks);
    }

    Hold extend(HoldId id, long duration) {
        HoldMarks marks = find(id);
        if (isHeld(marks) && marks.lapseTime() < ledger.present(now) + duration) {
            if (!marks.canExtend()) {
                throw new IllegalStateException(call.describe("the hold " + Text.quoted(id.text()) + " has had its "
                        + HoldId.MOST_EXTENSIONS + " extensions, so nothing changed and it lapses at "
                        + Instant.ofEpochMilli(marks.lapseTime()) + "; extend by more at a time"));
            }
            long time = ledger.lapseTime(now, duration);
            ledger.release(marks.lapseTime(), marks.amount());
            ledger.hold(time, marks.amount());
            marks.putExtension(time);
        }
        return inForce(marks);
    }

    Hold lookUp(HoldId id) {
        return inForce(find(id));
    }

    private HoldMarks find(HoldId id) {
        requireAllMarks();
        HoldMarks marks = new HoldMarks(draft, id, retention);
        if (lapses && isHeld(marks) && !ledger.holds(marks.lapseTime(), marks.amount())) {
            // A sweeper has taken a later mark of this entry's, so by the fastest clock its time is long past. If
            // instead the marks were read after the cell, this write is refused.
            ledger.lapseThrough(marks.lapseTime());
        }
        return marks;
    }

    private boolean isHeld(HoldMarks marks) {
        return marks.state() == HoldState.HELD && !ledger.hasLapsed(marks.lapseTime());
    }

    private Hold inForce(HoldMarks marks) {
        return marks.state() == HoldState.HELD
                ? new HoldResult(isHeld(marks) ? HoldState.HELD : HoldState.LAPSED, marks.amount(), marks.lapseTime())
                : new HoldResult(marks.state(), marks.amount());
    }

    private void requireAllMarks() {
        if (beingCopied) {
            throw new CounterNotWritableException(call.describe(
                    "it is the target of an unfinished copy, and may lack holds and keys; let the copy end, or run it"
                            + " again"));
        }
    }

    private void requireCanEnd(HoldId id, HoldMarks marks) {
        if (!marks.canEnd()) {
            throw new StoreUnavailableException(call.describe(
                    "the id " + Text.quoted(id.text()) + " was used anew by a client whose clock is ahead of"
                            + " this one's, which still keeps its earlier ending. Nothing changed; check the clocks"
                            + " and try again"));
        }
    }
}
