package io.counters.etcd;

import io.counters.CountersException;
import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.spi.CellRecord;
import io.counters.spi.Change;
import io.counters.spi.Deadline;
import io.counters.spi.Outcome;
import io.counters.support.Plan;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.kv.GetResponse;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Takes one change to its outcome. A writer that loses a race moves the {@link Gate}: to stripes if its change commutes, and
 * otherwise to a hold of its own. A transaction whose guards fail writes nothing and returns the next view.
 */
final class Attempt {
    /** A stale view, a lost race, the gate and the write, and two to spare. */
    private static final int ROUNDS = 6;

    /** Reads of more marks than this cost a write from a remembered view more than they are likely to save. */
    private static final int FEW_MARKS = 8;

    private final Keys keys;
    private final RememberedViews views;
    private final RemovalBudget budget;
    private final ReceiptLog receipts;
    private final Change change;
    private final Deadline deadline;
    private int rounds;
    private boolean lostRace;

    Attempt(
            Keys keys,
            RememberedViews views,
            RemovalBudget budget,
            ReceiptLog receipts,
            Change change,
            Deadline deadline) {
        this.keys = keys;
        this.views = views;
        this.budget = budget;
        this.receipts = receipts;
        this.change = change;
        this.deadline = deadline;
    }

    Plan<Exchange, Outcome> start() {
        Optional<View> remembered = views.recall(change);
        // Until this call has an answer the remembered view is in doubt, and a retry should begin by reading.
        views.forget(change);
        return remembered.isPresent() ? decide(remembered.get(), false) : read();
    }

    private Plan<Exchange, Outcome> read() {
        return Exchange.read(View.ranges(keys, change), found -> proceed(parse(found.get())));
    }

    private Plan<Exchange, Outcome> proceed(Optional<View> fresh) {
        return fresh.isPresent() ? decide(fresh.get(), true) : Plan.done(new Outcome.Gone());
    }

    private Plan<Exchange, Outcome> decide(View view, boolean fresh) {
        CellRecord.Step step = view.step(change);
        if (!(step instanceof CellRecord.Write write)) {
            return answer(view, step.outcome());
        }
        if (rounds++ == ROUNDS || mustWait(view.stored().gate())) {
            return Plan.done(new Outcome.Conflict());
        }
        if (precedesRemoval(view)) {
            budget.spendOnCell(change.key(), deadline);
        }
        Optional<Commit> commit = plan(view, write);
        if (commit.isPresent()) {
            return commit(view, commit.get(), fresh);
        }
        boolean stripe = view.stored().gate().isSingle() && Striping.commutes(change, view.stored());
        return moveGate(view.stored(), stripe ? Gate.STRIPED : Gate.heldBy(change.writer()), this::proceed);
    }

    private Plan<Exchange, Outcome> commit(View view, Commit commit, boolean fresh) {
        boolean lean = !fresh && change.condition().absentMarks().size() > FEW_MARKS;
        List<Range> otherwise = lean ? List.of() : View.ranges(keys, change);
        return Exchange.write(new GuardedWrite(commit.guards(), commit.ops(), otherwise), result -> {
            GuardedWrite.Reply reply;
            try {
                reply = result.get();
            } catch (StoreRejectedException e) {
                return appliedDespite(e);
            }
            if (reply.succeeded()) {
                return finish(view, commit, reply);
            }
            lostRace = fresh;
            return lean ? read() : proceed(parse(reply.reads()));
        });
    }

    /** A sweep writes an attribute on each expired latch before it removes it, which alone could fill etcd. */
    private boolean precedesRemoval(View view) {
        return !change.fence()
                && !change.effect().attributes().isEmpty()
                && view.stored().base().isExpired(Instant.now());
    }

    private boolean mustWait(Gate gate) {
        return !change.fence() && gate.isHeldAgainst(change.writer()) && views.isWorthWaitingFor(change.key(), gate);
    }

    /** Returns empty if the gate has to move first. */
    private Optional<Commit> plan(View view, CellRecord.Write write) {
        Gate gate = view.stored().gate();
        if (change.fence()) {
            return Optional.of(Commit.fence(keys, change, view));
        }
        if (gate.isStriped()) {
            return Striping.choose(change, view).map(stripe -> Commit.add(keys, change, view, stripe));
        }
        return lostRace && gate.isSingle() ? Optional.empty() : Optional.of(Commit.fold(keys, change, view, write));
    }

    private Plan<Exchange, Outcome> moveGate(
            StoredCell stored, String state, Function<Optional<View>, Plan<Exchange, Outcome>> next) {
        ByteSequence gate = keys.part(change.key(), Keys.GATE);
        List<Range> reads = View.ranges(keys, change);
        GuardedWrite move = new GuardedWrite(
                List.of(
                        Ops.createdAt(keys.part(change.key(), Keys.HEAD), stored.headCreated()),
                        Ops.modifiedAt(gate, stored.gate().revision())),
                Stream.concat(Stream.of(Ops.put(gate, state)), reads.stream().map(Range::get))
                        .toList(),
                reads);
        return Exchange.write(move, reply -> {
            List<GetResponse> found;
            try {
                found = reply.get().reads();
            } catch (OutcomeUnknownException e) {
                // Wherever the gate is now, the change itself was not sent.
                throw new StoreUnavailableException(Objects.toString(e.getMessage()), e.getCause());
            }
            return next.apply(parse(found));
        });
    }

    private Plan<Exchange, Outcome> answer(View view, Outcome outcome) {
        if (view.stored().gate().isHeldBy(change.writer())) {
            return moveGate(view.stored(), Gate.SINGLE, released -> {
                released.ifPresent(next -> views.remember(change, next));
                return Plan.done(complete(view, outcome));
            });
        }
        views.remember(change, view);
        return Plan.done(complete(view, outcome));
    }

    /** Only a change that is repeated, fenced or forgotten can need a request here, which it makes alone. */
    private Outcome complete(View view, Outcome outcome) {
        if (view.hasSeen(change)) {
            return receipts.settle(change, view, deadline);
        }
        return outcome instanceof Outcome.Forgotten ? receipts.forgotten(change, view, deadline) : outcome;
    }

    private Plan<Exchange, Outcome> finish(View before, Commit commit, GuardedWrite.Reply reply) {
        Commit.Result result;
        try {
            result = commit.result().apply(reply);
        } catch (StoreRejectedException e) {
            throw new OutcomeUnknownException("the add was applied, but another stripe of the cell is damaged", e);
        }
        views.remember(change, result.view());
        return before.receipt().exists()
                ? Plan.done(result.outcome())
                : receipts.prune(change, before.stored(), Commit.receipts(reply), result.outcome());
    }

    /** Ends in the rejection, unless it is the one that etcd can give to a write that it applied, and this one was. */
    private Plan<Exchange, Outcome> appliedDespite(StoreRejectedException rejection) {
        if (!Failures.isFull(rejection)) {
            throw rejection;
        }
        return Exchange.read(View.ranges(keys, change), found -> {
            Optional<Outcome> settled;
            try {
                settled = parse(found.get())
                        .filter(view -> view.hasSeen(change))
                        .map(view -> receipts.settle(change, view, deadline));
            } catch (CountersException e) {
                throw new OutcomeUnknownException("etcd is full, and did not say whether it applied the write", e);
            }
            if (settled.isPresent() && settled.get() instanceof Outcome.Forgotten) {
                throw new OutcomeUnknownException("etcd applied the write, but has compacted its result", rejection);
            }
            return Plan.done(settled.orElseThrow(() -> rejection));
        });
    }

    private Optional<View> parse(List<GetResponse> found) {
        return View.parse(change, found);
    }
}
