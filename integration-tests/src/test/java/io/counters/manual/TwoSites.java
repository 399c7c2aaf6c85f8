package io.counters.manual;

import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.LatchLevel;
import io.counters.LatchNotFoundException;
import io.counters.LatchOptions;
import io.counters.core.DistributedCounters;

class TwoSites {
    static Counters connect(String localStore, String site) {
        return DistributedCounters.builder().uri(localStore).site(site).build();
    }

    /** Runs at one site only, with the total for both. */
    static DistributedCountDownLatch create(Counters counters, int tasks) {
        var options = LatchOptions.defaults().withLevel(LatchLevel.XDC).withSites("east", "west");
        return counters.getOrCreateCountDownLatch("reindex", tasks, options);
    }

    /** Returns false if the latch has not reached this site yet, and the message should come again. */
    static boolean report(Counters counters, String task) {
        try {
            counters.getCountDownLatch("reindex").countDown(task);
            return true;
        } catch (LatchNotFoundException e) {
            return false;
        }
    }
}
