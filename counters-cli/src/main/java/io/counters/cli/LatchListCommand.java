package io.counters.cli;

import io.counters.CounterKind;
import io.counters.CountersAdmin;
import io.counters.LatchDescription;
import io.counters.LatchNotFoundException;
import java.util.Comparator;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "list", description = "List latches: waiting ones first, the longest idle at the top.")
final class LatchListCommand implements Action {
    private static final String ROW = "%-7s  %-10s  %9s  %5s  %s";

    @Parameters(paramLabel = "PREFIX", arity = "0..1", description = "Only names that start with this.")
    String prefix = "";

    @Override
    public void run(Invocation call) {
        DamagedRecords.passOver(call, damaged -> list(call, damaged));
    }

    private void list(Invocation call, DamagedRecords damaged) {
        CountersAdmin admin = call.counters().admin();
        var latches = admin.list(CounterKind.LATCH, prefix)
                .flatMap(name -> describe(admin, name, damaged))
                .sorted(Comparator.comparing(LatchReport::stateOf, Comparator.reverseOrder())
                        .thenComparing(LatchDescription::lastProgressAt))
                .toList();
        if (latches.isEmpty()) {
            call.note("No latches found. Is this the right store, --namespace and --site?");
            return;
        }
        call.printHeading(String.format(ROW, "STATE", "TYPE", "COUNT", "IDLE", "NAME"));
        for (LatchDescription latch : latches) {
            LatchReport report = LatchReport.of(latch, Split.of(latch));
            String idle = Words.age(latch.lastProgressAt());
            call.print(String.format(ROW, report.state(), report.type(), latch.count(), idle, latch.name()), report);
        }
    }

    private static Stream<LatchDescription> describe(CountersAdmin admin, String name, DamagedRecords damaged) {
        try {
            return damaged.read(() -> admin.describeLatch(name)).stream();
        } catch (LatchNotFoundException goneSinceListed) {
            return Stream.empty();
        }
    }
}
