package io.counters.history;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Checks that each sum of a sharded counter lies between what was acknowledged and what was attempted. */
final class SumBounds {
    private final List<Operation> operations;
    private final List<Operation> resets;

    SumBounds(List<Operation> operations) {
        this.operations = operations;
        resets = operations.stream()
                .filter(each -> each.is(Action.RESET) && each.mayApply())
                .toList();
    }

    void check() {
        var rises = new Adds(1);
        var falls = new Adds(-1);
        for (Operation sum : operations) {
            if (sum.is(Action.SUM) && sum.ok()) {
                long low = rises.certainlyIn(sum) + falls.possiblyIn(sum);
                long high = rises.possiblyIn(sum) + falls.certainlyIn(sum);
                if (sum.result() < low || sum.result() > high) {
                    throw new Violation("A sum lies outside [%d, %d]: %s".formatted(low, high, sum));
                }
            }
        }
    }

    /** The adds of one sign. */
    private final class Adds {
        private final List<Operation> adds;
        private final RunningTotal begun;
        private final Map<Long, RunningTotal> acknowledgedSince = new HashMap<>();

        Adds(int sign) {
            adds = operations.stream()
                    .filter(each -> each.is(Action.SHARDED_ADD) && each.mayApply())
                    .filter(add -> Long.signum(add.call().argument()) == sign)
                    .toList();
            begun = new RunningTotal(
                    adds.stream(), Operation::start, add -> add.call().argument());
        }

        long certainlyIn(Operation sum) {
            long safeFrom = resets.stream()
                    .filter(reset -> reset.start() <= sum.end())
                    .mapToLong(Operation::appliedBy)
                    .max()
                    .orElse(Long.MIN_VALUE);
            return acknowledged(safeFrom).before(sum.start());
        }

        long possiblyIn(Operation sum) {
            long goneBefore = resets.stream()
                    .filter(reset -> reset.appliedBy() < sum.start())
                    .mapToLong(Operation::start)
                    .max()
                    .orElse(Long.MIN_VALUE);
            return begun.through(sum.end()) - acknowledged(Long.MIN_VALUE).before(goneBefore);
        }

        private RunningTotal acknowledged(long begunAfter) {
            return acknowledgedSince.computeIfAbsent(
                    begunAfter,
                    time -> new RunningTotal(
                            adds.stream().filter(add -> add.start() > time),
                            Operation::appliedBy,
                            add -> add.call().argument()));
        }
    }
}
