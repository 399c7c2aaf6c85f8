package io.counters;

/** Where a {@link Hold} stands. Confirmed, released and lapsed are its endings, and it has only one. */
public enum HoldState {
    /** The amount is set aside until the hold is confirmed, is released or lapses. */
    HELD,
    /** The amount is sold. */
    CONFIRMED,
    /** The amount is available again, or was never taken because the release came first. */
    RELEASED,
    /** Its time ran out, and the amount is available again. */
    LAPSED,
    /** Too little was available. Nothing was taken, and the id can be tried again. */
    REFUSED,
    /** There is no hold of this id: none was made, or it has been forgotten. */
    NOT_FOUND
}
