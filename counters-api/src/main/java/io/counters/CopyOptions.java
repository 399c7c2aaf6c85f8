package io.counters;

import java.util.Objects;
import java.util.function.LongConsumer;

/** Settings of {@link CountersAdmin#copyTo(Counters, CopyOptions)}. Immutable. */
public final class CopyOptions {
    private static final CopyOptions DEFAULTS = new CopyOptions("", false, count -> {});

    private final String prefix;
    private final boolean replace;
    private final LongConsumer progress;

    private CopyOptions(String prefix, boolean replace, LongConsumer progress) {
        this.prefix = Objects.requireNonNull(prefix, "prefix");
        this.replace = replace;
        this.progress = Objects.requireNonNull(progress, "progress");
    }

    /** Returns the defaults: every name, nothing replaced, and no word of progress. */
    public static CopyOptions defaults() {
        return DEFAULTS;
    }

    /** Copies and compares only the names that start with this text. Both namespaces are still listed in full. */
    public CopyOptions withPrefix(String text) {
        return new CopyOptions(text, replace, progress);
    }

    /**
     * Sets whether a counter of the target's that differs from the source's is deleted and copied anew. A handle on a
     * replaced latch gets {@link LatchNotFoundException}, as after any deletion. Either way, a counter that only the
     * target has stays, and a sequence is never lowered.
     */
    public CopyOptions withReplace(boolean on) {
        return new CopyOptions(prefix, on, progress);
    }

    /**
     * Tells the listener how many of the source's counters have been dealt with so far, after each batch of up to a
     * thousand, and not during the comparison that follows. It runs on the thread that called {@code copyTo}, and what
     * it throws ends the copy.
     */
    public CopyOptions withProgress(LongConsumer listener) {
        return new CopyOptions(prefix, replace, listener);
    }

    /** Returns what the names to copy start with. */
    public String prefix() {
        return prefix;
    }

    /** Returns whether the target's counters may be overwritten. */
    public boolean replace() {
        return replace;
    }

    /** Returns the listener for progress. */
    public LongConsumer progress() {
        return progress;
    }
}
