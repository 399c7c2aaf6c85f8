package io.counters.core.write;

import io.counters.CountersException;
import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.core.call.Context;
import io.counters.core.store.Attempts;
import io.counters.core.store.Expiry;
import io.counters.core.store.Requests;
import io.counters.core.store.Site;
import io.counters.core.write.Step.Request;
import io.counters.core.write.Step.Wait;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.ItemResult;
import io.counters.spi.Lookup;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Snapshot;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The state machine that takes the batches of one cell to their verdicts. It does no I/O and never blocks: it yields a
 * {@link Step}, and is resumed with the result. It keeps the cell's last known state as a guess to plan from. A guess is
 * enough for a write, whose condition checks it, but a verdict with no write needs a state that was read after the
 * batch's operations had arrived. One thread uses it at a time.
 */
final class Committer {
    /** Standing back for rivals takes at most one in this many parts of the timeout. */
    private static final int LONGEST_PAUSE_SHARE = 16;

    /** What all of one client's committers share. */
    record Shared(Context context, Requests requests, Changes changes, Site site) {}

    /** A change that has been sent, with the state and the run of the batch that it was planned from. */
    private record Write(Change change, Draft draft, Cell from, boolean fromFresh, long sent) {}

    private final String key;
    private final Shared shared;
    private final Context context;
    private final Batch batch;
    private CellHistory history;
    private Map<String, Mark> marks = Map.of();
    private @Nullable Attempts attempts;
    private long began;
    private boolean removing;

    /** Whether another client's write to an attribute has had one of this batch's changes refused. */
    private boolean overtaken;

    /** When the request that gave this state began, if it was made for the present operations. */
    private @Nullable Instant readAt;

    /** The write whose reply was lost. Nothing else is sent until it is settled. */
    private @Nullable Write unsettled;

    Committer(String key, Shared shared, Batch batch, CellHistory history) {
        this.key = key;
        this.shared = shared;
        this.context = shared.context();
        this.batch = batch;
        this.history = history;
    }

    CellHistory history() {
        return history;
    }

    /** Returns whether calls that have arrived since the last step may join the batch. */
    boolean takesOperations() {
        return batch.operations().isEmpty() || (readAt == null && unsettled == null);
    }

    /** Returns whether the next request must share none with other cells, since it could hold them up. */
    boolean goesAlone() {
        boolean slow = attempts != null
                && attempts.hasLengthened()
                && !batch.operations().isEmpty();
        return removing || slow || history.failing() != null;
    }

    /** Readies it for a batch that has had no step yet, and returns how long to stand back for rivals first. */
    Wait startBatch() {
        marks = Map.of();
        readAt = null;
        unsettled = null;
        removing = false;
        attempts = null;
        overtaken = false;
        boolean takesTurns = shared.requests().comparesAndSwaps() || batch.takesTurns();
        long pause = takesTurns ? history.streak().pause(context.nanoTime()) : 0;
        // A write that was held up passes for a long round trip.
        return pause > 0 ? new Wait(Math.min(pause, batch.timeout().toNanos() / LONGEST_PAUSE_SHARE)) : Wait.NONE;
    }

    Step next() {
        if (unsettled != null) {
            return fence(unsettled);
        }
        if (!batch.hasOperations(context.nanoTime())) {
            return Wait.NONE;
        }
        if (attempts == null) {
            attempts = shared.requests().attempts(batch.timeout());
            began = context.nanoTime();
        }
        attempts.allow(batch.timeout());
        Cell cell = history.cell();
        Instant now = readAt == null ? context.now() : readAt;
        if (cell == null) {
            return readAt == null ? read() : create(now);
        }
        if (Expiry.isRemovedOnSight(cell, now)) {
            return readAt == null ? read() : expire(cell, now);
        }
        Draft draft = batch.run(new Snapshot(cell, marks), Expiry.timeOfChange(cell, now), attempts.hasConflicted());
        if (draft.writes() > 0) {
            shared.site().stampFor(key).forEach(draft::setAttribute);
            return batch.beginWrite() ? write(draft, cell) : Wait.NONE;
        }
        if (readAt == null) {
            return read();
        }
        draft.settle(cell.value());
        batch.finish();
        return Wait.NONE;
    }

    private Step read() {
        Instant now = context.now();
        return request(RequestKind.SNAPSHOT, new Lookup(key, batch.marks()), this::retry, found -> {
            learn(
                    found.map(Snapshot::cell).orElse(null),
                    found.map(Snapshot::marks).orElse(Map.of()),
                    now);
            return Wait.NONE;
        });
    }

    /** Takes the next step toward removing a cell that was just read as expired. */
    private Step expire(Cell cell, Instant now) {
        // Only a writer, which needs the key, or a sweep that covers it touches another site's cell.
        if (!shared.site().owns(cell) && !batch.sweeps() && !batch.finishThoseThatNeedNoCell(now)) {
            return Wait.NONE;
        }
        if (!Expiry.isFinal(cell)) {
            learn(null, Map.of(), null);
            // It does no harm if it is lost, or applies late.
            Change declaration = shared.changes()
                    .next(cell, Expiry.backdated(cell), Expiry.undeclared(cell), Expiry.declaration(cell));
            return request(RequestKind.APPLY, declaration, this::retry, outcome -> {
                shared.changes().learnFrom(outcome);
                return outcome instanceof Outcome.Conflict ? afterLostRace() : Wait.NONE;
            });
        }
        removing = !removing;
        if (removing) {
            return Wait.NONE;
        }
        learn(null, Map.of(), null);
        return request(RequestKind.REMOVE, cell, this::retry, complete -> Wait.NONE);
    }

    /** Creates a cell that was just read as absent, if any operation needs it. */
    private Step create(Instant now) {
        if (!batch.finishThoseThatNeedNoCell(now)) {
            return Wait.NONE;
        }
        QueuedOperation<?> creator = batch.operations().get(0);
        NewCell blank = shared.site().stamped(creator.runAbsent(now).orElseThrow());
        // On the way to an add, creation changes no count. For start() or a new latch it is the write itself.
        boolean atStake = creator.isCallsOwn() && !creator.writes();
        if (atStake && !creator.call().beginWrite()) {
            return Wait.NONE;
        }
        Function<CountersException, Wait> onFailure = failure -> {
            if (atStake && Requests.wroteNothing(failure)) {
                creator.call().retractWrite();
            }
            return retry(failure);
        };
        return request(RequestKind.CREATE, blank, onFailure, cell -> {
            // Someone else may have created it, and written marks since.
            learn(cell, Map.of(), batch.marks().isEmpty() ? now : null);
            return Wait.NONE;
        });
    }

    private Step write(Draft draft, Cell from) {
        Change change = shared.changes().next(from, draft.now(), draft.condition(), draft.effect());
        Write write = new Write(change, draft, from, readAt != null, context.nanoTime());
        readAt = null;
        Function<CountersException, Wait> onFailure = failure -> {
            if (failure instanceof OutcomeUnknownException) {
                unsettled = write;
            } else if (Requests.wroteNothing(failure)) {
                batch.retractWrite();
            }
            return retry(failure);
        };
        return request(RequestKind.APPLY, change, onFailure, outcome -> {
            shared.changes().learnFrom(outcome);
            return conclude(write, outcome);
        });
    }

    /**
     * The fence either finds the change's receipt or takes its place. Sending the change again would not do: if that
     * were refused, the first copy could still arrive later and apply.
     */
    private Step fence(Write write) {
        // Operations that run out of time stay in the batch: the results of the others depend on their writes.
        if (batch.operations().stream().allMatch(queued -> queued.call().isOver(context.nanoTime()))) {
            batch.hasOperations(context.nanoTime());
            return giveUp("its time ran out");
        }
        Function<CountersException, Wait> onFailure =
                failure -> failure instanceof StoreRejectedException ? giveUp(failure.getMessage()) : retry(failure);
        return request(RequestKind.FENCE, write.change().asFence(), onFailure, outcome -> {
            shared.changes().learnFrom(outcome);
            if (outcome instanceof Outcome.Applied || outcome instanceof Outcome.Voided) {
                unsettled = null;
                context.meters().settlement(outcome instanceof Outcome.Applied ? "applied" : "voided");
                return conclude(write, outcome);
            } else if (outcome instanceof Outcome.Gone) {
                return giveUp("the record expired or was deleted");
            } else if (outcome instanceof Outcome.Forgotten) {
                return giveUp("the store no longer had the receipt");
            }
            return afterLostRace();
        });
    }

    private Wait giveUp(@Nullable String why) {
        unsettled = null;
        learn(null, Map.of(), null);
        context.meters().settlement("unknown");
        batch.failUnsettled("a reply was lost, and then " + why);
        return Wait.NONE;
    }

    /** Acts on an outcome that is final, so that any but {@code Applied} means never applied. */
    private Wait conclude(Write write, Outcome outcome) {
        if (outcome instanceof Outcome.Applied applied) {
            finish(write, applied.before());
            return Wait.NONE;
        }
        batch.retractWrite();
        if (outcome instanceof Outcome.Refused refused) {
            Change change = write.change();
            overtaken |=
                    !refused.found().cell().attributes().equals(write.from().attributes());
            Map<String, Mark> all = new HashMap<>(marks);
            all.keySet().removeAll(change.condition().absentMarks());
            // The refusal says nothing of the marks that were known. A faster clock may have written one anew.
            if (all.values().stream().anyMatch(mark -> mark.expiresAt().isPresent())) {
                learn(null, Map.of(), null);
                return write.fromFresh() ? afterLostRace() : Wait.NONE;
            }
            all.putAll(refused.found().marks());
            learn(refused.found().cell(), all, change.time());
            // A plan made from a fresh state was overtaken. If it now has nothing to write, it need not wait its turn.
            Snapshot found = new Snapshot(refused.found().cell(), all);
            return write.fromFresh() && batch.run(found, change.time(), false).writes() > 0
                    ? afterLostRace()
                    : Wait.NONE;
        }
        if (outcome instanceof Outcome.Gone) {
            learn(null, Map.of(), null);
        }
        return outcome instanceof Outcome.Conflict ? afterLostRace() : Wait.NONE;
    }

    private void finish(Write write, long before) {
        Change change = write.change();
        long nanos = context.nanoTime() - began;
        boolean moved = before != write.from().value();
        boolean conflicted = attempts().hasConflicted();
        boolean contended = conflicted || (moved && began - history.nanoTime() <= nanos);
        history = history.withStreak(
                history.streak().after(write.sent(), began + nanos, moved || conflicted || overtaken));
        write.draft().settle(before);
        Cell after = change.effect().applyTo(write.from().withValue(before), change.time());
        learn(after, Map.of(), null);
        context.meters().batch(batch.operations().size());
        batch.committed(new Commit(after.value(), change.time(), nanos, contended));
        batch.finish();
    }

    private Wait retry(CountersException failure) {
        readAt = null;
        if (failure instanceof StoreRejectedException) {
            learn(null, Map.of(), null);
            batch.fail(failure);
            return Wait.NONE;
        }
        batch.operations().forEach(queued -> queued.call().attemptFailed(failure));
        return new Wait(attempts().afterFailure(failure, batch.deadline()));
    }

    private Wait afterLostRace() {
        readAt = null;
        return new Wait(attempts().afterConflict(batch.deadline()));
    }

    private <I, T> Step request(
            RequestKind<I, T> kind, I item, Function<CountersException, Wait> onFailure, Function<T, Wait> onAnswer) {
        return new Request<>(kind, item, attempts().next(batch.deadline()), result -> {
            if (result instanceof ItemResult.Failed<T> failed) {
                history = history.after(kind, !(failed.failure() instanceof StoreRejectedException));
                return onFailure.apply(failed.failure());
            }
            history = history.after(kind, false);
            return onAnswer.apply(result.get());
        });
    }

    private Attempts attempts() {
        return Objects.requireNonNull(attempts);
    }

    private void learn(@Nullable Cell cell, Map<String, Mark> found, @Nullable Instant time) {
        history = history.withCell(cell, context.nanoTime());
        marks = found;
        readAt = time;
    }
}
