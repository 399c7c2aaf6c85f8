package io.counters.cli;

import io.counters.CounterDescription;
import io.counters.CounterKind;
import io.counters.Counters;
import io.counters.ShardedCounterOptions;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.TypeConversionException;

/** The primitives by their names on the command line. It finds which one a name means, to spare the user saying so. */
enum Kind {
    LONG(CounterKind.ATOMIC_LONG, "atomic long"),
    SHARDED(CounterKind.SHARDED_COUNTER, "sharded counter"),
    LATCH(CounterKind.LATCH, "latch"),
    SEQUENCE(CounterKind.ID_SEQUENCE, "id sequence"),
    STOCK(CounterKind.STOCK, "stock"),
    QUOTA(CounterKind.QUOTA, "quota");

    static final String CHOICES = "long, sharded, latch, sequence, stock or quota";

    final CounterKind stored;
    private final String noun;

    Kind(CounterKind stored, String noun) {
        this.stored = stored;
        this.noun = noun;
    }

    /** Takes the short name or the library's, in any case, singular or plural, with any of "-", "_" and " " in it. */
    static Kind parse(String text) {
        String words = text.strip().toLowerCase(Locale.ROOT).replaceAll("[-_ ]", "");
        return Arrays.stream(values())
                .filter(kind -> words.matches("(" + kind + "|" + kind.noun.replace(" ", "") + ")(e?s)?"))
                .findAny()
                .orElseThrow(() -> new TypeConversionException("'" + text + "' is not " + CHOICES));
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
            throw given.notTaken();
        }
        return given == null ? List.of(taken) : List.of(given);
    }

    Failure notTaken() {
        return new Failure(Exit.USAGE, "This command does not work on --kind " + this);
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

    /**
     * Returns the kind that {@code get} or {@code delete} is to work on. A stock or a quota is never taken unasked, so that
     * a script written for a counter cannot come upon one of the same name.
     */
    static Kind chosen(Counters counters, String name, @Nullable Kind given) {
        if (given != null) {
            return require(counters, name, List.of(given));
        }
        List<Kind> unasked = List.of(LONG, SHARDED, LATCH);
        return find(counters, name, unasked)
                .orElseThrow(() -> stockOrQuota(counters, name)
                        .map(kind -> new Failure(
                                Exit.NOT_FOUND,
                                "There is no counter or latch '" + name + "'; for the " + kind.noun
                                        + " of that name, add --kind " + kind))
                        .orElseGet(() -> notFound(name, unasked)));
    }

    static Optional<Kind> stockOrQuota(Counters counters, String name) {
        return Stream.of(STOCK, QUOTA)
                .filter(kind -> kind.exists(counters, name))
                .findFirst();
    }

    private static Failure notFound(String name, List<Kind> candidates) {
        String nouns = candidates.stream().map(kind -> kind.noun).collect(Collectors.joining(" or "));
        return new Failure(
                Exit.NOT_FOUND, "There is no " + nouns + " '" + name + "'; 'counters list' shows what there is");
    }

    CounterDescription description(Counters counters, String name) {
        return counters.admin().describe(stored, name).orElseThrow(() -> notFound(name, List.of(this)));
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
