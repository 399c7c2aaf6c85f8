package io.counters.simulation;

import io.counters.core.store.Keys;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Condition;
import io.counters.spi.Effect;
import io.counters.spi.Mark;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A safeguard taken out of the store or the clients' set-up, to show that the checks notice. */
enum Defect {
    NONE,
    /** Nothing is remembered of a change: a copy applies again, and a fence finds nothing. */
    NO_RECEIPTS,
    /** A fence reports the receipt if there is one, but does not stop a change that is still on its way. */
    NO_FENCE,
    /** A change applies to whichever incarnation has its key. */
    NO_EPOCH_CHECK,
    /** A head keeps at most 16 opened shards, whatever its writer is told. */
    OPENED_CUT_SHORT,
    /** The clients of a replicated counter are not told their sites. */
    NO_SITE,
    /** A change applies although its latch has been marked as expired since it was planned. */
    NO_EXPIRY_CONDITION,
    /** A latch keeps nothing of a zero that has passed. */
    NO_ZERO,
    /** The shards of an expiring counter are not sealed. */
    NO_SEAL_AT_EXPIRY,
    /** Clean-up takes a record as soon as it has expired or is orphaned. */
    NO_MARGIN,
    /** The site that only holds a replica of the counters cleans them up too. */
    NO_SITE_RULE,
    /** An item of a batch whose reply was lost is reported as one that wrote nothing. */
    NO_DOUBT_OF_ITEMS,
    /** A latch's shard keeps no marks of its tasks. */
    NO_MARKS_IN_SHARDS,
    /** A count reaches a latch's shard although its gate has been shut since it was planned. */
    NO_GATE,
    /** A failure is added to the number that its writer last saw. */
    NO_FAILURE_CONDITION,
    /** The failure past the limit aborts nothing. */
    NO_LIMIT,
    /** A claim on the final step applies whoever has taken it since. */
    NO_STEP_CONDITION,
    /** The store acknowledges a renewal of the step's lease, and keeps nothing of it. */
    NO_RENEWAL,
    /** A runner that has lost the lease is not interrupted. */
    NO_INTERRUPT,
    /** A worker acknowledges its message before it offers to run the step. */
    EARLY_ACKNOWLEDGEMENT,
    /** A stock keeps nothing of how far its holds have lapsed. */
    NO_WATERMARK,
    /** A release that arrives before its hold is acknowledged, and not recorded. */
    NO_RECORD_OF_EARLY_RELEASE,
    /** A grant applies although another has begun a new window since it was planned. */
    NO_WINDOW_CONDITION,
    /** A quota keeps no keys. */
    NO_KEYS_IN_QUOTAS,
    /** A new window starts with what the last one had used. */
    NO_REFILL;

    /** A sequence that no pruning reaches. */
    private static final long FAR_AHEAD = Long.MAX_VALUE / 2;

    /** Returns the change that the store acts on. {@code stranger} is a writer that it has not seen. */
    Change distort(Change change, Cell stored, long stranger, boolean arrivedBefore) {
        if (this == NONE) {
            return change;
        }
        boolean unrecorded = this == NO_RECEIPTS || (this == NO_FENCE && change.fence() && !arrivedBefore);
        return new Change(
                change.key(),
                this == NO_EPOCH_CHECK ? stored.epoch() : change.epoch(),
                unrecorded ? stranger : change.writer(),
                unrecorded ? FAR_AHEAD : change.sequence(),
                change.time(),
                distort(change.condition()),
                distort(change.effect(), stored),
                change.fence());
    }

    private Condition distort(Condition condition) {
        Map<String, String> attributes = new HashMap<>(condition.attributes());
        switch (this) {
            case NO_EXPIRY_CONDITION -> attributes.remove("expired");
            case NO_GATE -> attributes.remove("gate");
            case NO_FAILURE_CONDITION -> attributes.remove("failed");
            case NO_STEP_CONDITION -> attributes.remove("step");
            case NO_WINDOW_CONDITION -> attributes.remove("until");
            default -> {}
        }
        return new Condition(condition.low(), condition.high(), attributes, condition.absentMarks());
    }

    private Effect distort(Effect effect, Cell stored) {
        Map<String, String> attributes = new HashMap<>(effect.attributes());
        switch (this) {
            case OPENED_CUT_SHORT ->
                attributes.computeIfPresent(
                        "opened", (name, opened) -> Integer.toString(Math.min(16, Integer.parseInt(opened))));
            case NO_ZERO -> attributes.remove("zero");
            case NO_SEAL_AT_EXPIRY -> stored.expiresAt().ifPresent(expiry -> attributes.remove("sealed"));
            case NO_LIMIT -> {
                if (attributes.containsKey("failed")) {
                    attributes.remove("aborted");
                }
            }
            case NO_RENEWAL ->
                attributes.computeIfPresent(
                        "step", (name, step) -> step.matches("running \\S+ \\d+ [1-9].*") ? null : step);
            case NO_WATERMARK -> attributes.computeIfPresent("holds", (name, holds) -> holds.replaceFirst("\\d+", "0"));
            default -> {}
        }
        List<Mark> marks =
                effect.marks().stream().filter(mark -> !drops(mark, stored)).toList();
        boolean assigns = effect.assigns() && !(this == NO_REFILL && attributes.containsKey("until"));
        return new Effect(assigns, effect.amount(), attributes, marks, effect.expiresAt());
    }

    private boolean drops(Mark mark, Cell stored) {
        return switch (this) {
            case NO_MARKS_IN_SHARDS -> Keys.Kind.LATCH_SHARD.includes(stored.key());
            case NO_RECORD_OF_EARLY_RELEASE -> mark.name().startsWith("end:") && mark.delta() == 0;
            case NO_KEYS_IN_QUOTAS -> Keys.Kind.QUOTA.includes(stored.key());
            default -> false;
        };
    }
}
