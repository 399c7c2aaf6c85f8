package io.counters.cli;

import io.counters.CounterDescription;
import io.counters.Counters;
import io.counters.StoreRejectedException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "list", description = "List what there is of every kind, with the values.")
final class ListCommand implements Action {
    private static final String ROW = "%-8s  %12s  %s";

    /** The names of one read, which has a timeout of its own however long the listing is. */
    private static final int BATCH = 1_000;

    @Parameters(paramLabel = "PREFIX", arity = "0..1", description = "Only names that start with this.")
    String prefix = "";

    @Option(names = "--kind", paramLabel = "KIND", description = "Only " + Kind.CHOICES + ".")
    @Nullable
    Kind only;

    @Option(names = "--no-values", description = "Leave the values out, which saves reading them.")
    boolean noValues;

    record Entry(String kind, String name, @Nullable Long value) {}

    @Override
    public void run(Invocation call) {
        DamagedRecords.passOver(call, damaged -> list(call, damaged));
    }

    private void list(Invocation call, DamagedRecords damaged) {
        Counters counters = call.counters();
        long printed = 0;
        for (Kind kind : Kind.candidates(only, Kind.values())) {
            List<String> names =
                    counters.admin().list(kind.stored, prefix).sorted().toList();
            boolean valued = !noValues && kind != Kind.SEQUENCE;
            Map<String, Long> batch = Map.of();
            for (int i = 0; i < names.size(); i++) {
                if (valued && i % BATCH == 0) {
                    batch = readTogether(counters, kind, names.subList(i, Math.min(i + BATCH, names.size())));
                }
                String name = names.get(i);
                Long value = batch.get(name);
                if (valued && value == null) {
                    value = damaged.read(() -> readOne(counters, kind, name))
                            .flatMap(found -> found)
                            .orElse(null);
                    if (value == null) {
                        continue;
                    }
                }
                if (printed++ == 0) {
                    call.printHeading(String.format(ROW, "KIND", "VALUE", "NAME"));
                }
                call.print(
                        String.format(ROW, kind, Objects.toString(value, "-"), name),
                        new Entry(kind.toString(), name, value));
            }
        }
        if (printed == 0) {
            call.note("Nothing found. Is this the right store, --namespace and --site?");
        }
    }

    /** Returns empty if it has gone since it was listed. */
    private static Optional<Long> readOne(Counters counters, Kind kind, String name) {
        return counters.admin().describe(kind.stored, name).map(CounterDescription::value);
    }

    /** Returns no values if a record is damaged or the kind has no batched read: each name is then read by itself. */
    private static Map<String, Long> readTogether(Counters counters, Kind kind, List<String> names) {
        try {
            return switch (kind) {
                case LONG -> counters.values(names);
                case SHARDED -> counters.sums(names);
                case LATCH, SEQUENCE, STOCK, QUOTA -> Map.of();
            };
        } catch (StoreRejectedException e) {
            return Map.of();
        }
    }
}
