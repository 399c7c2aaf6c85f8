package io.counters.simulation;

import java.util.Optional;
import java.util.OptionalLong;

/**
 * A call on a quota that was answered, or may have taken effect.
 *
 * @param reply empty if the outcome is unknown
 */
record QuotaCall(Request request, Span span, Optional<Reply> reply) {
    /**
     * @param amount zero for {@code remaining()}
     * @param key empty if there is none
     */
    record Request(long limit, long amount, String key) {}

    /** @param retryAfter in milliseconds */
    record Reply(boolean allowed, long remaining, OptionalLong retryAfter) {}

    boolean keyed() {
        return !request.key().isEmpty();
    }

    boolean allowed() {
        return reply.filter(Reply::allowed).isPresent();
    }

    boolean refused() {
        return request.amount() > 0 && reply.isPresent() && !allowed();
    }

    boolean mayTake() {
        return request.amount() > 0 && !refused();
    }
}
