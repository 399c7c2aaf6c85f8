package io.counters.simulation;

import static io.counters.simulation.CallRules.require;

import io.counters.LatchAbortedException;
import io.counters.core.store.Keys;
import io.counters.history.Action;
import io.counters.history.Ending;
import io.counters.history.Operation;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Checks one incarnation of a latch for what depends on its kind: aborts, expiry and tasks that were never started. */
record LatchRules(World world, LatchPlan plan, List<TracedCall> calls, Optional<Write> removal) {
    void check() {
        // A site that did not create an XDC latch declares it expired, and removes nothing.
        boolean endsUnseen = plan.spanning() && plan.lifetime().isPresent();
        Waits.check(world, calls, endsUnseen ? 0 : removal.map(Write::tick).orElse(Operation.NEVER));
        for (TracedCall call : calls) {
            checkAbort(call);
            if (plan.refusesUnstartedTasks()
                    && call.is(Action.COUNT_DOWN)
                    && !task(call).isEmpty()) {
                checkStarted(call);
            }
        }
        if (!plan.deleted()) {
            removal.ifPresent(this::checkExpiry);
        }
    }

    private void checkAbort(TracedCall call) {
        if (call.failure instanceof LatchAbortedException) {
            require(
                    any(abort -> abort.is(Action.ABORT) && abort.mayApply() && abort.began.tick() < call.endTick()),
                    "A latch that nobody aborted says that it was",
                    call);
            require(
                    plan.upDown() || plan.spanning() || !any(wait -> wait.is(Action.AWAIT) && wait.ok()),
                    "A latch both opened and was aborted",
                    call);
        } else if (call.ok()
                && any(abort -> abort.is(Action.ABORT)
                        && abort.ok()
                        && abort.endTick() < call.reflectsFrom
                        && (!world.lags() || (!plan.mortal() && abort.node.site.equals(call.node.site))))) {
            // Only a count-down latch that was open already carries on.
            boolean open = !plan.upDown() && !(call.is(Action.GET_COUNT) && call.result > 0);
            require(open || call.is(Action.ABORT), "A call succeeded after an abort", call);
            world.reachedIf(call.is(Action.AWAIT), RarePath.ABORT_AFTER_OPENING);
        }
    }

    private void checkStarted(TracedCall down) {
        Predicate<TracedCall> starts = up -> up.is(Action.COUNT_UP) && task(up).equals(task(down));
        if (down.ok()) {
            require(
                    any(starts.and(up -> up.mayApply() && up.began.tick() < down.endTick())),
                    "A task that was never started was not refused",
                    down);
        } else if (down.ending == Ending.REFUSED) {
            require(
                    !any(starts.and(up -> up.ok() && up.endTick() < down.began.tick())),
                    "A task that was started was refused",
                    down);
            world.reached(RarePath.UNSTARTED_TASK_REFUSED);
        }
    }

    private void checkExpiry(Write removal) {
        world.reached(plan.shards() > 1 ? RarePath.SHARDED_LATCH_EXPIRED : RarePath.LATCH_EXPIRED);
        for (TracedCall count : calls) {
            boolean extended =
                    (count.is(Action.COUNT_UP) || count.is(Action.COUNT_DOWN)) && count.ok() && count.result == 1;
            if (extended && !wasEndedElsewhere(removal, count.node.site)) {
                // An expiry is stored in whole milliseconds.
                Instant due =
                        count.slowestClock().plus(plan.lifetime().orElseThrow()).truncatedTo(ChronoUnit.MILLIS);
                require(
                        !removal.fastestClock().isBefore(due),
                        "A latch was removed at tick " + removal.tick() + ", within its lifetime after a count",
                        count);
            }
        }
    }

    /** Returns whether another site declared this XDC latch expired, which may cross a count. */
    private boolean wasEndedElsewhere(Write removal, String site) {
        String part = Long.toHexString(removal.cell().epoch()) + ".anonymous."
                + (site.equals(World.EAST) ? World.WEST : World.EAST);
        return world.writesOf(World.KEYS.of(Keys.Kind.XDC_PART, part, LatchPlan.NAME)).stream()
                .anyMatch(write -> write.tick() < removal.tick()
                        && !write.cell().attribute("expired").isEmpty());
    }

    private boolean any(Predicate<TracedCall> wanted) {
        return calls.stream().anyMatch(wanted);
    }

    private static String task(TracedCall call) {
        return call.invocation.key();
    }
}
