package io.counters;

/** A counter that the two sides of a copy do not have alike. Immutable. */
public interface CopyMismatch {
    /** What is wrong. */
    enum Reason {
        /** It changed on one side during the copy. Stop its writers, and copy again with replace. */
        DIFFERS,
        /** The source lacks it. No copy deletes it. */
        ONLY_IN_TARGET,
        /** The target lacks it: it was created in the source, or deleted in the target, during the copy. */
        ONLY_IN_SOURCE,
        /**
         * A record of it, on the side that the detail names, is damaged or was written by a newer release, so it is not
         * copied in full. Or the source is itself an interrupted copy, and has only part of it. Neither replaces anything.
         */
        DAMAGED,
        /** The target already had another of this name, which was left as it is. Copy with replace to overwrite it. */
        NOT_REPLACED
    }

    /** Returns its kind. For a record of no kind that this release knows, that is {@link CounterKind#ATOMIC_LONG}. */
    CounterKind kind();

    /** Returns its name. For a record of no kind that this release knows, that is the record's key in the store. */
    String name();

    /** Returns what is wrong. */
    Reason reason();

    /** Returns the first difference found, in words for a person. Users' text in it is quoted and escaped. */
    String detail();
}
