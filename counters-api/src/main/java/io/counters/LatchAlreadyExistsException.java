package io.counters;

/** Someone else created a latch of this name. Nothing changed. */
public final class LatchAlreadyExistsException extends CountersException {
    private static final long serialVersionUID = 1L;

    /** Creates one with this message. */
    public LatchAlreadyExistsException(String message) {
        super(message, null);
    }
}
