package io.counters.simulation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.counters.OutcomeUnknownException;
import io.counters.StoreUnavailableException;
import io.counters.history.Action;
import io.counters.history.Violation;

/** Checks how each call treats time and interrupts, whatever its result. */
final class CallRules {
    /** A call's workers stop this early, to leave time for their word to reach the caller. */
    static final long SHORTEST_TIMEOUT = Node.TIMEOUT.toNanos() * 9 / 10;

    /** How long a wait gives one read. */
    static final long ONE_LOOK = MILLISECONDS.toNanos(500);

    private CallRules() {}

    static void check(World world) {
        for (TracedCall call : world.calls) {
            if (call.returned != null && !call.frozen && !call.mayRunStep()) {
                checkDuration(call);
                checkInterrupt(world, call);
                boolean turnedAway = call.failure != null
                        && String.valueOf(call.failure.getMessage()).contains("fails fast");
                if (call.mustFailFast || (call.mayFailFast && turnedAway)) {
                    checkFailedFast(world, call);
                } else {
                    checkPatience(call);
                }
                noteTimeout(world, call);
            }
        }
    }

    private static void checkDuration(TracedCall call) {
        // The calls that are left out of the history may have several steps, each with its own timeout.
        if (call.invocation == null) {
            return;
        }
        long limit = call.timeout.toNanos();
        if (call.is(Action.AWAIT) && !call.accepted && call.invocation.argument() != 0) {
            long millis = call.invocation.argument();
            limit = millis == Waits.NO_LIMIT ? Long.MAX_VALUE : MILLISECONDS.toNanos(millis) + ONE_LOOK;
        }
        require(call.returned.nanos() - call.began.nanos() <= limit, "A call outlasted its timeout", call);
    }

    private static void checkInterrupt(World world, TracedCall call) {
        require(call.flagSet == (call.interrupted != null), "A call did not keep the interrupt flag", call);
        if (call.interrupted == null) {
            return;
        }
        boolean carriedOn = call.returned.nanos() > call.interrupted.nanos();
        require(!carriedOn || call.ignoresInterrupts(), "A call did not answer an interrupt", call);
        world.reachedIf(carriedOn && call.ok(), RarePath.INTERRUPT_IGNORED_BY_COUNT);
        world.reachedIf(call.failure instanceof OutcomeUnknownException, RarePath.INTERRUPT_ENDS_CALL);
    }

    /** Neither closing nor another caller's interrupt may cut a call short. */
    private static void checkPatience(TracedCall call) {
        boolean gaveUp = call.failure instanceof StoreUnavailableException
                || (call.failure instanceof OutcomeUnknownException
                        && !call.failure.getMessage().contains("a reply was lost"));
        if (gaveUp && (call.interrupted == null || call.ignoresInterrupts())) {
            require(
                    call.ended.nanos() - call.began.nanos() >= call.timeout.toNanos() * 9 / 10,
                    "A call gave up early (" + call.failure.getMessage() + ")",
                    call);
        }
    }

    private static void checkFailedFast(World world, TracedCall call) {
        require(call.began.failedRequests() >= 2, "A client was disconnected before two requests had failed", call);
        require(call.returned.nanos() == call.began.nanos(), "A call did not fail fast", call);
        if (call.ended != null) {
            require(call.failure instanceof StoreUnavailableException, "A call did not fail fast", call);
            world.reached(RarePath.CALL_FAILS_FAST);
        }
    }

    private static void noteTimeout(World world, TracedCall call) {
        if (call.ended == null || call.ended.failedRequests() == call.began.failedRequests()) {
            return;
        }
        long took = call.ended.nanos() - call.began.nanos();
        int view = call.timeout.compareTo(Node.TIMEOUT);
        world.reachedIf(
                view < 0 && took >= call.timeout.toNanos() * 9 / 10 && !call.ok(), RarePath.SHORT_VIEW_TIMES_OUT);
        world.reachedIf(
                view > 0 && took > Node.TIMEOUT.toNanos() && call.ok(), RarePath.LONG_VIEW_OUTLASTS_CLIENTS_TIMEOUT);
    }

    static void require(boolean holds, String otherwise, Object evidence) {
        if (!holds) {
            throw new Violation(otherwise + ": " + evidence);
        }
    }
}
