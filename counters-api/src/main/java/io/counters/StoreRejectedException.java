package io.counters;

import org.jspecify.annotations.Nullable;

/** Retrying will not help: wrong credentials, a full store or an unreadable record. Nothing changed. */
public final class StoreRejectedException extends CountersException {
    private static final long serialVersionUID = 1L;

    /** Creates one with this message. */
    public StoreRejectedException(String message) {
        super(message, null);
    }

    /** Creates one with this message and cause. */
    public StoreRejectedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
