package io.counters;

import org.jspecify.annotations.Nullable;

/**
 * A write was sent and could not be settled. It applies at most once, possibly later. Repeating it with the same
 * idempotency key, task or hold's id, until a repeat succeeds, leaves it applied exactly once.
 */
public final class OutcomeUnknownException extends CountersException {
    private static final long serialVersionUID = 1L;

    /** Creates one with this message. */
    public OutcomeUnknownException(String message) {
        super(message, null);
    }

    /** Creates one with this message and cause. */
    public OutcomeUnknownException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
