package io.counters.support;

import io.counters.CountersException;
import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import java.util.regex.Pattern;

/** The failures that every store words alike. Core adds the counter and the store to a message. */
public final class StoreFailures {
    private static final Pattern BREAKS = Pattern.compile("[\\s\\p{Cc}\\p{Zl}\\p{Zp}]+");

    private StoreFailures() {}

    /** Returns the answer to a request on a store that is closed. */
    public static StoreRejectedException closed() {
        return new StoreRejectedException("the store is closed; open another");
    }

    /** Returns the failure of a request that a retry may cure: an unknown outcome if it may have written. */
    public static CountersException unanswered(String message, boolean mayHaveWritten, Throwable cause) {
        return mayHaveWritten
                ? new OutcomeUnknownException(message, cause)
                : new StoreUnavailableException(message, cause);
    }

    /**
     * Sets the thread's interrupt again, and returns the failure of the request whose wait it ended.
     *
     * @param server as for {@link Deadlines}
     */
    public static CountersException interrupted(String server, boolean mayHaveWritten, InterruptedException cause) {
        Thread.currentThread().interrupt();
        return unanswered("interrupted while waiting for " + server, mayHaveWritten, cause);
    }

    /** Returns a client's or server's text with one space for each run of white space and control characters. */
    public static String oneLine(String text) {
        return BREAKS.matcher(text).replaceAll(" ").strip();
    }
}
