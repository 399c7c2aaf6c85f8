package io.counters.simulation;

import io.counters.HoldState;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A call on a stock that was answered, or may have taken effect.
 *
 * @param reply empty if the outcome is unknown
 */
record StockCall(Request request, Span span, Optional<Reply> reply) {
    enum Method {
        LEVEL,
        ADD,
        HOLD,
        CONFIRM,
        RELEASE,
        EXTEND,
        LOOK_UP
    }

    /** @param id a hold's id, or an add's key */
    record Request(Method method, String id, long amount, long millis) {
        boolean onlyReads() {
            return method == Method.LEVEL || method == Method.LOOK_UP;
        }

        @Override
        public String toString() {
            return "%s('%s', %d, %d ms)".formatted(method, id, amount, millis);
        }
    }

    sealed interface Reply {}

    record Level(long available, long held, long confirmed, OptionalLong nextLapseAt) implements Reply {}

    record Added(boolean counted) implements Reply {}

    record InForce(HoldState state, long amount, OptionalLong lapsesAt) implements Reply {}

    /** The id or key was used with another amount. */
    record Mismatch() implements Reply {}

    /** A faster clock has used the id anew, and the caller must try again once its own has forgotten the old ending. */
    record UsedAnew() implements Reply {}

    boolean is(Method method) {
        return request.method() == method;
    }

    Optional<InForce> inForce() {
        return reply.filter(InForce.class::isInstance).map(InForce.class::cast);
    }

    boolean gave(HoldState state) {
        return inForce().filter(hold -> hold.state() == state).isPresent();
    }

    /** Returns whether it was given this reply, or may have been. */
    boolean mayGet(Reply expected) {
        return reply.map(expected::equals).orElse(true);
    }
}
