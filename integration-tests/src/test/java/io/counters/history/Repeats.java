package io.counters.history;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns the calls that share a key into the one operation that they stand for. */
final class Repeats {
    private Repeats() {}

    static List<Operation> merge(List<Operation> operations) {
        List<Operation> merged = new ArrayList<>();
        Map<Invocation, List<Operation>> repeats = new LinkedHashMap<>();
        for (Operation operation : operations) {
            if (operation.call().keyed() && operation.mayApply()) {
                repeats.computeIfAbsent(operation.call(), unused -> new ArrayList<>())
                        .add(operation);
            } else {
                merged.add(operation);
            }
        }
        repeats.values().forEach(calls -> merged.add(asOne(calls)));
        return merged;
    }

    private static Operation asOne(List<Operation> calls) {
        long start = calls.stream().mapToLong(Operation::start).min().orElseThrow();
        Operation first = calls.stream()
                .min(Comparator.comparingLong(Operation::appliedBy))
                .orElseThrow();
        List<Operation> answered = calls.stream().filter(Operation::ok).toList();
        if (first.is(Action.ADD) && answered.stream().anyMatch(call -> call.result() != first.result())) {
            throw new Violation("One key gave different results: " + answered);
        }
        if (first.is(Action.SHARDED_ADD)) {
            long counted = answered.stream().filter(call -> call.result() == 1).count();
            if (counted > 1 || (counted == 0 && answered.size() == calls.size())) {
                throw new Violation("One key was counted " + counted + " times: " + answered);
            }
        }
        return new Operation(first.call(), start, first.appliedBy(), first.ending(), first.result());
    }
}
