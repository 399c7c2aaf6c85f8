package io.counters.history;

import io.counters.CounterKind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Checks recorded calls against the guarantees. */
public final class Histories {
    private record Subject(CounterKind kind, String name) {}

    private Histories() {}

    /**
     * Checks each counter and latch of a history, given in any order. Counters start at zero, and keys are taken to be
     * remembered throughout. End a history with a read of each counter and a wait on each latch.
     *
     * @throws Violation if a guarantee is broken
     */
    public static void check(Collection<Operation> history) {
        Map<Subject, List<Operation>> subjects = new LinkedHashMap<>();
        for (Operation operation : history) {
            var subject =
                    new Subject(operation.call().action().kind, operation.call().name());
            subjects.computeIfAbsent(subject, unused -> new ArrayList<>()).add(operation);
        }
        subjects.forEach((subject, operations) -> {
            switch (subject.kind()) {
                case ATOMIC_LONG -> new Linearization(Repeats.merge(operations)).check();
                case SHARDED_COUNTER -> {
                    new SumBounds(Repeats.merge(operations)).check();
                    new BannedAdds(operations).check();
                }
                case ID_SEQUENCE -> DistinctIds.check(operations);
                case LATCH -> new LatchBounds(Repeats.merge(operations)).check();
                default -> throw new IllegalArgumentException("No action is of the kind " + subject.kind());
            }
        });
    }
}
