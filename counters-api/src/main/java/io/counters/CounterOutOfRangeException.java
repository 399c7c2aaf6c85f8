package io.counters;

/** A bound, or the range of {@code long}, would be passed. Nothing changed. */
public final class CounterOutOfRangeException extends CountersException {
    private static final long serialVersionUID = 1L;

    /** Creates one with this message. */
    public CounterOutOfRangeException(String message) {
        super(message, null);
    }
}
