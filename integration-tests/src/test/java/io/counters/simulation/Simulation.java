package io.counters.simulation;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import io.counters.history.Ending;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;

/** Runs seeds, and adds up what happened in them. Thread-safe. */
final class Simulation {
    private static final int SEEDS_PER_REPORT = 5_000;
    private static final int SEEDS_WITH_EVERY_WORKLOAD = 500;

    final Map<Fault, Long> faults = new EnumMap<>(Fault.class);
    final Map<Ending, Long> endings = new EnumMap<>(Ending.class);
    /** How many runs reached each path. */
    final Map<RarePath, Long> paths = new EnumMap<>(RarePath.class);

    private long runs;

    /** Of several seeds that fail, any may be the one that is reported. */
    void runOnEveryCore(LongStream seeds) {
        seeds.parallel().forEach(seed -> run(seed, Defect.NONE));
    }

    /** @throws AssertionError if the seed fails, with its log and the way to replay it */
    void run(long seed, Defect defect) {
        var run = new Run(seed, defect);
        try {
            run.check();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(
                    "Seed %d failed. Replay it with: bin/simulate 1 %d%n%s%n%n  %s"
                            .formatted(seed, seed, e.getMessage(), String.join("\n  ", run.world.log())),
                    e);
        }
        count(run.world);
    }

    private synchronized void count(World world) {
        runs++;
        world.dice.struck.forEach((fault, times) -> faults.merge(fault, times, Long::sum));
        world.calls.forEach(call -> endings.merge(call.ending, 1L, Long::sum));
        world.paths.forEach(path -> paths.merge(path, 1L, Long::sum));
    }

    /** Takes the number of seeds, the first of them and perhaps the only workloads to run, and uses every core. */
    public static void main(String[] arguments) {
        long seeds = Long.parseLong(arguments[0]);
        long first = Long.parseLong(arguments[1]);
        Set<String> wanted = Arrays.stream(arguments, 2, arguments.length)
                .map(Simulation::lettersOf)
                .collect(toSet());
        Set<String> known = LongStream.range(0, SEEDS_WITH_EVERY_WORKLOAD)
                .mapToObj(Simulation::workloadOf)
                .collect(toCollection(TreeSet::new));
        if (!known.containsAll(wanted)) {
            System.err.println("The workloads are " + String.join(", ", known));
            System.exit(2);
        }
        var simulation = new Simulation();
        for (long done = 0; done < seeds; ) {
            long next = Math.min(SEEDS_PER_REPORT, seeds - done);
            simulation.runOnEveryCore(LongStream.range(first + done, first + done + next)
                    .filter(seed -> wanted.isEmpty() || wanted.contains(workloadOf(seed))));
            done += next;
            System.out.printf("Seeds %d to %d passed: %,d runs%n", first, first + done - 1, simulation.runs);
        }
        print("Calls that ended as", Ending.values(), simulation.endings);
        print("Faults", Fault.values(), simulation.faults);
        print("Runs that reached", RarePath.values(), simulation.paths);
    }

    private static String workloadOf(long seed) {
        return lettersOf(
                new Run(seed, Defect.NONE).workload.getClass().getSimpleName().replace("Workload", ""));
    }

    private static String lettersOf(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "");
    }

    private static <K> void print(String title, K[] rows, Map<K, Long> counts) {
        System.out.printf("%n%s%n", title);
        for (K row : rows) {
            System.out.printf(
                    "  %-42s %12s%n", row, counts.containsKey(row) ? "%,d".formatted(counts.get(row)) : "never");
        }
    }
}
