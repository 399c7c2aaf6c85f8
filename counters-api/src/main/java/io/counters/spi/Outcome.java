package io.counters.spi;

/** A store's answer to one {@link Change}. */
public sealed interface Outcome {
    /**
     * The change is applied, by this request or by an earlier copy.
     *
     * @param before the cell's value just before it was applied
     */
    record Applied(long before) implements Outcome {}

    /** A fence has used the sequence up, so the change never applies. */
    record Voided() implements Outcome {}

    /**
     * The condition did not hold, and this request wrote nothing.
     *
     * @param found the incarnation and those of the condition's marks that exist, read during this request, at the
     *     refusal or after it; never from a cache
     */
    record Refused(Snapshot found) implements Outcome {}

    /** The cell is absent or has another epoch. This request wrote nothing. */
    record Gone() implements Outcome {}

    /**
     * The receipt that would say whether an earlier copy applied is pruned or superseded. This request wrote nothing.
     *
     * @param newest a sequence above which changes are accepted; best the highest that the cell has seen
     */
    record Forgotten(long newest) implements Outcome {}

    /** This request lost a race or found the record busy, and wrote nothing. The caller backs off and tries again. */
    record Conflict() implements Outcome {}
}
