package io.counters;

/** The counter was never created, has expired or was deleted. Nothing changed. */
public final class CounterNotFoundException extends CountersException {
    private static final long serialVersionUID = 1L;

    /** Creates one with this message. */
    public CounterNotFoundException(String message) {
        super(message, null);
    }
}
