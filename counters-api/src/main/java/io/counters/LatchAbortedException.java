package io.counters;

/** The latch was aborted. Nothing changed. */
public final class LatchAbortedException extends CountersException {
    private static final long serialVersionUID = 1L;

    /** The text given to {@link DistributedCountDownLatch#abort}. */
    private final String reason;

    /** Creates one with this message and reason. */
    public LatchAbortedException(String message, String reason) {
        super(message, null);
        this.reason = reason;
    }

    /** Returns the text given to {@link DistributedCountDownLatch#abort}, exactly, or which failure passed the limit. */
    public String reason() {
        return reason;
    }
}
