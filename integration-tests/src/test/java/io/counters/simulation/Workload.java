package io.counters.simulation;

import java.util.List;

/** The calls that the clients of one run make, on few names so that they meet. */
interface Workload {
    /** Returns whether some clients are at the western site. */
    default boolean spansSites() {
        return false;
    }

    /** Returns how far a new client's clock is off, in nanoseconds. */
    default long firstSkew() {
        return 0;
    }

    /** Returns how many steps the clients take between them. */
    default int steps() {
        return 36;
    }

    /** Returns the longest time between two turns of the disrupter. */
    default int turnMillis() {
        return 120;
    }

    /** Returns the bounds within which the disrupter may set a clock off, of which it picks one each time. */
    default List<Integer> skewMillis() {
        return List.of(20, 300, 900_000);
    }

    /** Does what must come before the callers start. No fault strikes meanwhile. */
    default void prepare() {}

    /** Makes one random call, or a few that belong together. */
    void step(Node node);

    /** Finishes the work and reads the result, once the faults are over. The eastern clients go first. */
    void finish(Node node);

    /** Completes the history with what the store did, and with how far back each call may look. */
    default void completeHistory() {}

    /** Checks what a history cannot show. */
    default void check() {}

    static void mustSucceed(TracedCall call) {
        CallRules.require(call.ok(), "A call did not succeed after the faults were over", call);
    }
}
