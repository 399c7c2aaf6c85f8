package io.counters.cli;

import io.counters.Counters;
import io.counters.RecordedAdd;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "look-up", description = "Show what was added under an idempotency key. It writes nothing.")
final class LookUpCommand extends Named {
    @Parameters(index = "1", paramLabel = "KEY", description = "Exact.")
    String key = "";

    @Option(names = "--kind", paramLabel = "KIND", description = "long or sharded, if they share the name.")
    @Nullable
    Kind given;

    record Found(String kind, String name, String key, long delta, String expiresAt) {}

    @Override
    public void run(Invocation call) {
        Counters counters = call.counters();
        Kind kind = Kind.require(counters, name, Kind.candidates(given, Kind.LONG, Kind.SHARDED));
        Optional<RecordedAdd> recorded = kind == Kind.LONG
                ? counters.atomicLong(name).lookUp(key)
                : counters.shardedCounter(name).lookUp(key);
        RecordedAdd add = recorded.orElseThrow(() -> new Failure(
                Exit.NOT_FOUND,
                "There is no key '" + key + "' on " + kind.describe(name)
                        + ": it has not been counted, or is forgotten"));
        call.print(
                "added: " + add.delta() + ", remembered until " + Words.dated(add.expiresAt()),
                new Found(
                        kind.toString(), name, key, add.delta(), add.expiresAt().toString()));
    }
}
