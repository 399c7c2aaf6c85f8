package io.counters.cli;

import io.counters.AddResult;
import io.counters.CounterDescription;
import io.counters.Counters;
import io.counters.DistributedAtomicLong;
import io.counters.ShardedCounter;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that read and write a number. */
final class ValueCommands {
    private ValueCommands() {}

    record Value(String kind, String name, long value) {}

    record Sum(String kind, String name, long value, int shards, String status) {}

    private static void print(Invocation call, Kind kind, String name, long value) {
        call.print(Long.toString(value), new Value(kind.toString(), name, value));
    }

    private static void printSum(Invocation call, String name) {
        ShardedCounter counter = call.counters().shardedCounter(name);
        String status = Words.of(counter.status());
        Sum sum = new Sum(Kind.SHARDED.toString(), name, counter.sum(), counter.shards(), status);
        call.note("Shards: " + sum.shards() + ", status: " + status);
        call.print(Long.toString(sum.value()), sum);
    }

    /** Someone who means to restock, or to reset a quota, would otherwise take the new counter's value for a success. */
    private static void warnOfStockOrQuota(Invocation call, String name) {
        Kind.stockOrQuota(call.counters(), name)
                .ifPresent(kind -> call.note("Warning: this creates an atomic long, and leaves " + kind.describe(name)
                        + " as it is; see 'counters " + kind + " --help'"));
    }

    @Command(name = "get", description = "Print a counter's value, or a latch's count.")
    static final class Get extends Named {
        @Option(
                names = "--kind",
                paramLabel = "KIND",
                description = "long, sharded or latch, if they share the name. A stock or quota always needs it.")
        @Nullable
        Kind given;

        @Override
        public void run(Invocation call) {
            if (given == Kind.SEQUENCE) {
                throw given.notTaken();
            }
            Kind kind = Kind.chosen(call.counters(), name, given);
            if (kind == Kind.SHARDED) {
                printSum(call, name);
            } else {
                CounterDescription found = kind.description(call.counters(), name);
                call.note("Expires: " + found.expiresAt().map(Instant::toString).orElse("never"));
                print(call, kind, name, found.value());
            }
        }
    }

    @Command(name = "add", description = "Add to a counter, creating it if need be.")
    static final class Add extends Named {
        @Parameters(index = "1", paramLabel = "DELTA", description = "A whole number, of either sign.")
        long delta;

        @Option(
                names = "--kind",
                paramLabel = "KIND",
                description = "long or sharded. Default: what has this name, else long.")
        @Nullable
        Kind given;

        @Option(names = "--key", paramLabel = "KEY", description = "Add once for this key, however often it is run.")
        @Nullable
        String key;

        @Option(
                names = "--show-repeat",
                description = "Print whether an atomic long had counted --key before, as for a sharded counter.")
        boolean showRepeat;

        @Option(names = "--min", paramLabel = "N", description = "Refuse to take an atomic long below this.")
        long min = Long.MIN_VALUE;

        @Option(names = "--max", paramLabel = "N", description = "Refuse to take an atomic long above this.")
        long max = Long.MAX_VALUE;

        @Mixin
        final ExpiryOption expiry = new ExpiryOption();

        record Added(String kind, String name, boolean counted) {}

        record Counted(boolean counted) {}

        @Override
        public void run(Invocation call) {
            List<Kind> kinds = Kind.candidates(given, Kind.LONG, Kind.SHARDED);
            if (showRepeat && key == null) {
                throw new Failure(Exit.USAGE, "Only an add with a key can be a repeat; give --show-repeat a --key");
            }
            Optional<Kind> kind = given != null ? Optional.of(given) : Kind.find(call.counters(), name, kinds);
            if (kind.isEmpty()) {
                warnOfStockOrQuota(call, name);
            }
            if (kind.orElse(Kind.LONG) == Kind.LONG) {
                addToLong(call);
            } else {
                addToSharded(call);
            }
        }

        private void addToLong(Invocation call) {
            DistributedAtomicLong counter = call.counters()
                    .atomicLong(
                            name, expiry.ofLong(call, name).withMinValue(min).withMaxValue(max));
            if (key == null) {
                print(call, Kind.LONG, name, counter.add(delta));
                return;
            }
            AddResult result = counter.addOnce(delta, key);
            if (result.repeated()) {
                call.note("The key was counted before, so nothing changed; the value is the one of that time");
            }
            if (showRepeat) {
                call.print(
                        inWords(!result.repeated()) + ": " + result.value(),
                        new Value(Kind.LONG.toString(), name, result.value()),
                        new Counted(!result.repeated()));
            } else {
                print(call, Kind.LONG, name, result.value());
            }
        }

        private static String inWords(boolean counted) {
            return counted ? "added" : "added before";
        }

        private void addToSharded(Invocation call) {
            if (min != Long.MIN_VALUE || max != Long.MAX_VALUE) {
                throw new Failure(Exit.USAGE, "A sharded counter has no bounds; leave out --min and --max");
            }
            ShardedCounter counter = call.counters().shardedCounter(name, expiry.ofSharded(call, name));
            boolean counted = true;
            if (key == null) {
                counter.add(delta);
            } else {
                counted = counter.add(delta, key);
            }
            // No sum: if that read failed, the exit code would invite a script to add again.
            call.print(inWords(counted), new Added(Kind.SHARDED.toString(), name, counted));
        }
    }

    @Command(name = "set", description = "Set an atomic long. Asks before it replaces a value.")
    static final class Assign extends Named {
        @Parameters(index = "1", paramLabel = "VALUE", description = "A whole number, of either sign.")
        long value;

        @Option(names = "--if", paramLabel = "EXPECTED", description = "Only if this is the value now. Does not ask.")
        @Nullable
        Long expected;

        @Mixin
        final ExpiryOption expiry = new ExpiryOption();

        @Override
        public void run(Invocation call) throws IOException {
            Counters counters = call.counters();
            boolean exists = Kind.find(counters, name, List.of(Kind.LONG)).isPresent();
            if (!exists && Kind.find(counters, name, List.of(Kind.SHARDED)).isPresent()) {
                throw new Failure(Exit.USAGE, "'" + name + "' is a sharded counter, which has add and reset, not set");
            }
            if (!exists) {
                warnOfStockOrQuota(call, name);
            }
            DistributedAtomicLong counter = counters.atomicLong(name, expiry.ofLong(call, name));
            if (expected == null) {
                if (exists) {
                    call.confirm("Change " + Kind.LONG.describe(name) + " from " + counter.get() + " to " + value);
                }
                counter.set(value);
            } else if (!counter.compareAndSet(expected, value)) {
                throw new Failure(Exit.REFUSED, "'" + name + "' is not " + expected + "; nothing changed");
            }
            print(call, Kind.LONG, name, value);
        }
    }
}
