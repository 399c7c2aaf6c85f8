package io.counters.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "describe", description = "Show a counter's value, and when it was created, was written and expires.")
final class DescribeCommand extends Named {
    @Option(names = "--kind", paramLabel = "KIND", description = Kind.CHOICES + ", if they share the name.")
    @Nullable
    Kind given;

    @Override
    public void run(Invocation call) {
        Kind kind = Kind.require(call.counters(), name, Kind.candidates(given, Kind.values()));
        CounterReport.of(call, kind, name).print(call);
    }
}
