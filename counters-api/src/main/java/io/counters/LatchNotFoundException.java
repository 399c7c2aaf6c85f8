package io.counters;

/** The latch was never created, has expired or was deleted. Nothing changed. */
public final class LatchNotFoundException extends CountersException {
    private static final long serialVersionUID = 1L;

    /** Creates one with this message. */
    public LatchNotFoundException(String message) {
        super(message, null);
    }
}
