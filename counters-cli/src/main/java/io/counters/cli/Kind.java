package io.counters.cli;

import io.counters.AtomicLongOptions;
import io.counters.CounterDescription;
import io.counters.CounterKind;
import io.counters.Counters;
import io.counters.ShardedCounterOptions;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.TypeConversionException;

/** The primitives by their names on the command line. It finds which one a name means, to spare the user saying so. */
enum Kind {
    LONG(CounterKind.ATOMIC_LONG, "atomic long"),
    SHARDED(CounterKind.SHARDED_COUNTER, "sharded counter"),
    LATCH(CounterKind.LATCH, "latch"),
    SEQUENCE(CounterKind.ID_SEQUENCE, "id sequence");

    final CounterKind stored;
    private final String noun;

    Kind(CounterKind stored, String noun) {
        this.stored = stored;
        this.noun = noun;
    }

    static Kind parse(String text) {
        return Arrays.stream(values())
                .filter(kind -> kind.name().equalsIgnoreCase(text.strip()))
                .findAny()
                .orElseThrow(
                        () -> new TypeConversionException("'" + text + "' is not long, sharded, latch or sequence"));
    }

    static Kind of(CounterKind stored) {
        return Arrays.stream(values())
                .filter(kind -> kind.stored == stored)
                .findAny()
                .orElseThrow();
    }

    /** Returns the kinds to look among: the one that the user gave, or else all that the command takes. */
    static List<Kind> candidates(@Nullable Kind given, Kind... taken) {
        if (given != null && !List.of(taken).contains(given)) {
            throw new Failure(Exit.USAGE, "This command does not work on --kind " + given);
        }
        return given == null ? List.of(taken) : List.of(given);
    }

    /** Returns the one candidate that exists under this name, if any does. */
    static Optional<Kind> find(Counters counters, String name, List<Kind> candidates) {
        List<Kind> found =
                candidates.stream().filter(kind -> kind.exists(counters, name)).toList();
        if (found.size() > 1) {
            String choices = found.stream().map(kind -> "--kind " + kind).collect(Collectors.joining(" or "));
            throw new Failure(Exit.USAGE, "More than one thing is named '" + name + "'; add " + choices);
        }
        return found.stream().findAny();
    }

    static Kind require(Counters counters, String name, List<Kind> candidates) {
        return find(counters, name, candidates).orElseThrow(() -> notFound(name, candidates));
    }

    private static Failure notFound(String name, List<Kind> candidates) {
        String nouns = candidates.stream().map(kind -> kind.noun).collect(Collectors.joining(" or "));
        return new Failure(
                Exit.NOT_FOUND, "There is no " + nouns + " '" + name + "'; 'counters list' shows what there is");
    }

    CounterDescription description(Counters counters, String name) {
        return counters.admin().describe(stored, name).orElseThrow(() -> notFound(name, List.of(this)));
    }

    /** Returns the value of an atomic long or a sharded counter, or the count of a latch. */
    long read(Counters counters, String name) {
        return switch (this) {
            case LONG ->
                counters.atomicLong(name, AtomicLongOptions.defaults().mustExist())
                        .get();
            case SHARDED -> counters.shardedCounter(name).sum();
            case LATCH -> counters.admin().describeLatch(name).count();
            case SEQUENCE -> throw new UnsupportedOperationException("A sequence cannot be read without using ids up");
        };
    }

    private boolean exists(Counters counters, String name) {
        // An absent sharded counter has the shards that the handle asks for. Describing it would read every shard.
        return this == SHARDED
                ? shards(counters, name, 2) != 2 || shards(counters, name, 1) != 1
                : counters.admin().describe(stored, name).isPresent();
    }

    private static int shards(Counters counters, String name, int ifAbsent) {
        return counters.shardedCounter(name, ShardedCounterOptions.defaults().withShards(ifAbsent))
                .shards();
    }

    String describe(String name) {
        return "the " + noun + " '" + name + "'";
    }

    @Override
    public String toString() {
        return Words.of(this);
    }
}
