package io.counters.simulation;

import io.counters.history.Ending;
import io.counters.history.Violation;

/** The calls that the clients of one run make, all on one name so that they meet. */
interface Workload {
    /** Returns the site of a new client. */
    default String site() {
        return Node.SITES.get(0);
    }

    /** Makes one random call. */
    void step(Node node);

    /** Finishes the work and reads the result, once the faults are over. */
    void finish(Node node);

    static void mustSucceed(Ending ending) {
        if (ending != Ending.OK) {
            throw new Violation("A call ended as " + ending + " after the faults were over");
        }
    }
}
