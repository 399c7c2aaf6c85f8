package io.counters.etcd;

/**
 * How writers share a cell. Every change is guarded by the gate's revision, and stripes are added to only while it says
 * {@code striped}, so one comparison guards all the stripes. It is moved whatever the value is, which lets a slow writer
 * in beside fast ones. It is never deleted while the cell lives, since its revision would return to 0.
 */
record Gate(String state, long revision) {
    /** Writers compare and swap the value. */
    static final String SINGLE = "single";

    /** Adds go to stripes, and any other change must hold the gate first. */
    static final String STRIPED = "striped";

    static final Gate ABSENT = new Gate(SINGLE, 0);

    private static final String HELD = "held by ";

    /** As {@link #SINGLE}, but others stand back for a moment. That is a courtesy; no guarantee rests on it. */
    static String heldBy(long writer) {
        return HELD + writer;
    }

    Gate {
        if (!state.equals(SINGLE) && !state.equals(STRIPED) && !state.startsWith(HELD)) {
            throw new IllegalArgumentException("unknown gate");
        }
    }

    boolean isSingle() {
        return state.equals(SINGLE);
    }

    boolean isStriped() {
        return state.equals(STRIPED);
    }

    boolean isHeldBy(long writer) {
        return state.startsWith(HELD) && state.equals(heldBy(writer));
    }

    boolean isHeldAgainst(long writer) {
        return state.startsWith(HELD) && !isHeldBy(writer);
    }
}
