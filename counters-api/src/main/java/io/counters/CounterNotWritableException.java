package io.counters;

/** The counter is read-only or is being reset or deleted, or a copy has yet to finish the stock. Nothing changed. */
public final class CounterNotWritableException extends CountersException {
    private static final long serialVersionUID = 1L;

    /** Creates one with this message. */
    public CounterNotWritableException(String message) {
        super(message, null);
    }
}
