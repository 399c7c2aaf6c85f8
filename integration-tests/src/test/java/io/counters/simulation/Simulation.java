package io.counters.simulation;

import io.counters.history.Ending;
import java.util.EnumMap;
import java.util.Map;

/** Runs a range of seeds, and adds up what happened in them. */
final class Simulation {
    final Map<Fault, Long> faults = new EnumMap<>(Fault.class);
    final Map<Ending, Long> endings = new EnumMap<>(Ending.class);
    long removals;

    /** @throws AssertionError at the first seed that fails, with its history and the way to replay it */
    void run(long first, long seeds, Defect defect) {
        for (long seed = first; seed < first + seeds; seed++) {
            var run = new Run(seed, defect);
            try {
                run.check();
            } catch (AssertionError | RuntimeException e) {
                var message = new StringBuilder("Seed %d failed. Replay it with: bin/simulate 1 %d%n%s%n"
                        .formatted(seed, seed, e.getMessage()));
                run.world.history.forEach(operation -> message.append("\n  ").append(operation));
                throw new AssertionError(message.toString(), e);
            }
            run.world.dice.struck.forEach((fault, times) -> faults.merge(fault, times, Long::sum));
            run.world.history.forEach(operation -> endings.merge(operation.ending(), 1L, Long::sum));
            removals += run.world.server.removals;
        }
    }

    /** Takes the number of seeds and the first of them. */
    public static void main(String[] arguments) {
        long seeds = Long.parseLong(arguments[0]);
        long first = Long.parseLong(arguments[1]);
        var simulation = new Simulation();
        for (long done = 0; done < seeds; ) {
            long next = Math.min(5_000, seeds - done);
            simulation.run(first + done, next, Defect.NONE);
            done += next;
            System.out.printf("Seeds %d to %d passed%n", first, first + done - 1);
        }
        System.out.printf(
                "Operations: %s%nFaults: %s%nCells expired or deleted: %d%n",
                simulation.endings, simulation.faults, simulation.removals);
    }
}
