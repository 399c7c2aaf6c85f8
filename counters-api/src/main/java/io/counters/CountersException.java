package io.counters;

import org.jspecify.annotations.Nullable;

/** The root of this library's exceptions. Each subclass says what happened to the stored value. */
public abstract class CountersException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    CountersException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
