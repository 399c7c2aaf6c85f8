package io.counters.history;

/** One call and how it ended. All times of a history come from one clock; equal times overlap. */
public record Operation(Invocation call, long start, long end, Ending ending, long result) {
    /** The end of a call whose process died. */
    public static final long NEVER = Long.MAX_VALUE;

    public static Operation unfinished(Invocation call, long start) {
        return new Operation(call, start, NEVER, Ending.UNKNOWN, 0);
    }

    boolean is(Action action) {
        return call.action() == action;
    }

    boolean ok() {
        return ending == Ending.OK;
    }

    boolean mayApply() {
        return ending == Ending.OK || ending == Ending.UNKNOWN;
    }

    /** The time by which it had certainly taken effect. */
    long appliedBy() {
        return ok() ? end : NEVER;
    }

    @Override
    public String toString() {
        return "[%d, %s] %s %s(%d, guard %d, key '%s') %s %d"
                .formatted(
                        start,
                        end == NEVER ? "never" : end,
                        call.name(),
                        call.action(),
                        call.argument(),
                        call.guard(),
                        call.key(),
                        ending,
                        result);
    }
}
