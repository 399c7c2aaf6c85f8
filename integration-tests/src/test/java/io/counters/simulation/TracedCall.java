package io.counters.simulation;

import io.counters.history.Action;
import io.counters.history.Ending;
import io.counters.history.Invocation;
import io.counters.history.Operation;
import java.time.Duration;
import java.time.Instant;

/** One call, with the circumstances on which its guarantees depend. What has not happened, or a crash hid, is null. */
final class TracedCall {
    /**
     * @param failedRequests how many of the client's requests had failed by then
     * @param now what a right clock showed
     * @param fastestClock the latest time that any client's clock had shown
     */
    record Moment(long tick, long nanos, int failedRequests, Instant now, Instant fastestClock) {}

    static final String ABORT = "abort";
    static final String RUN_ONCE = "runOnceIfOpen";

    final Node node;
    final Moment began;
    /** The offset of the client's clock at the start, in nanoseconds. */
    final long skew;

    /** What the history shows of it; null if it is left out. */
    Invocation invocation;
    /** The tick from which it may reflect the store: its start, unless a guarantee allows an earlier one. */
    long reflectsFrom;
    /** The lowest offset of the client's clock while it was under way. */
    long leastSkew;

    Duration timeout = Node.TIMEOUT;
    /** Whether its client fails fast, and said at the start that it was disconnected. */
    boolean mayFailFast;
    /** Whether, besides, its probe had failed. */
    boolean mustFailFast;

    /** Whether its client was frozen while it was under way. */
    boolean frozen;

    Moment interrupted;
    Moment returned;
    /** Whether the thread's interrupt flag was set on return. */
    boolean flagSet;
    /** Whether it returned a future. */
    boolean accepted;
    /** Whether it is a wait on a handle that skips its first read while the store is failing. */
    boolean impatient;

    Moment ended;
    Ending ending = Ending.UNKNOWN;
    long result;
    Throwable failure;
    private final String label;

    TracedCall(Node node, Moment began, long skew, Invocation invocation, String label) {
        this.node = node;
        this.began = began;
        this.skew = skew;
        this.invocation = invocation;
        this.label = label;
        reflectsFrom = began.tick();
        leastSkew = skew;
    }

    boolean is(Action action) {
        return invocation != null && invocation.action() == action;
    }

    boolean ignoresInterrupts() {
        return is(Action.COUNT_DOWN)
                || is(Action.ABORT)
                || label.equals(ABORT)
                || label.startsWith("countDown")
                || label.startsWith("fail ");
    }

    /** Such a call lasts as long as the application's step, which may also swallow an interrupt. */
    boolean mayRunStep() {
        return label.equals(RUN_ONCE);
    }

    /** Returns the least that its client's clock can have shown while it was under way. */
    Instant slowestClock() {
        return began.now().plusNanos(leastSkew);
    }

    boolean ok() {
        return ending == Ending.OK;
    }

    boolean mayApply() {
        return ok() || ending == Ending.UNKNOWN;
    }

    long endTick() {
        return ended == null ? Operation.NEVER : ended.tick();
    }

    Operation operation() {
        return new Operation(invocation, reflectsFrom, endTick(), ending, result);
    }

    @Override
    public String toString() {
        return "%d at %.3f ms: %s, clock %+d ms, %s: %s %d%s%s%s"
                .formatted(
                        began.tick(),
                        began.nanos() / 1e6,
                        node,
                        skew / 1_000_000,
                        invocation == null
                                ? label
                                : "%s %s(%d, '%s')"
                                        .formatted(
                                                invocation.name(),
                                                invocation.action(),
                                                invocation.argument(),
                                                invocation.key()),
                        ending,
                        result,
                        failure == null ? "" : " " + failure.getClass().getSimpleName(),
                        interrupted == null ? "" : ", interrupted at " + interrupted.tick(),
                        ended == null
                                ? ", never ends"
                                : ", ends %d at %.3f ms".formatted(ended.tick(), ended.nanos() / 1e6));
    }
}
