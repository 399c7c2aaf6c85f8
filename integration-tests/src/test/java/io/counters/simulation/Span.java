package io.counters.simulation;

import java.util.Optional;

/**
 * When a call can have taken effect: between two ticks, and between two times in epoch milliseconds.
 *
 * @param slowest the least that the caller's own clock showed meanwhile
 * @param fastest the most that any clock had shown by the end
 */
record Span(long from, long to, long slowest, long fastest) {
    /** Gives nothing for a call that had no effect. One of unknown outcome lasts until the last write that may be its own. */
    static Optional<Span> of(World world, TracedCall call) {
        long from = call.began.tick();
        long slowest = call.slowestClock().toEpochMilli();
        if (call.ok()) {
            return Optional.of(new Span(
                    from, call.endTick(), slowest, call.ended.fastestClock().toEpochMilli()));
        }
        return world.writes.stream()
                .filter(write -> call.mayApply() && write.tick() > from && call.node.link.mayCarry(write, call))
                .reduce((earlier, later) -> later)
                .map(last ->
                        new Span(from, last.tick(), slowest, last.fastestClock().toEpochMilli()));
    }
}
