package io.counters.clusters;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** One kind of fault, and its share of a long run. */
record Fault(String name, int weight, Action action) {
    /** Causes the fault, checks what the clients make of it, and ends it. */
    interface Action {
        void inflict(Clients clients) throws Exception;
    }

    /** Returns at least {@code count} faults in random order, and every kind at least once. */
    static List<Fault> schedule(List<Fault> kinds, int count, Random random) {
        double total = kinds.stream().mapToInt(Fault::weight).sum();
        List<Fault> schedule = new ArrayList<>();
        for (Fault kind : kinds) {
            int times = (int) Math.max(1, Math.ceil((double) count * kind.weight() / total));
            schedule.addAll(Collections.nCopies(times, kind));
        }
        Collections.shuffle(schedule, random);
        return schedule;
    }
}
