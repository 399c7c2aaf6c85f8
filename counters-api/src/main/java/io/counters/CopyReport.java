package io.counters;

import java.util.List;

/** What a {@linkplain CountersAdmin#copyTo(Counters, CopyOptions) copy} did, and how the two sides compared after it. Immutable. */
public interface CopyReport {
    /**
     * Returns how many counters of any kind this call wrote or finished. Those that the target already had, as
     * from an earlier run, are not among them.
     */
    long copied();

    /** Returns how many mismatches there are. With none, the target answers as the source does. */
    long mismatchCount();

    /** Returns the first 1,000 mismatches, at most one for each counter. */
    List<CopyMismatch> mismatches();
}
