package io.counters;

import org.jspecify.annotations.Nullable;

/** The store was not reached in time. Nothing changed, and nothing will change later. */
public final class StoreUnavailableException extends CountersException {
    private static final long serialVersionUID = 1L;

    /** Creates one with this message. */
    public StoreUnavailableException(String message) {
        super(message, null);
    }

    /** Creates one with this message and cause. */
    public StoreUnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
