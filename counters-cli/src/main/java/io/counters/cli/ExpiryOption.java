package io.counters.cli;

import io.counters.AtomicLongOptions;
import io.counters.ShardedCounterOptions;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The expiry that a command gives to a counter, should it be the one to create it. */
final class ExpiryOption {
    @Option(
            names = "--expire-after",
            paramLabel = "TIME",
            order = 100,
            description = "If this creates the counter, it expires this long from now.")
    @Nullable
    Duration after;

    AtomicLongOptions ofLong(Invocation call, String name) {
        if (after == null) {
            return AtomicLongOptions.defaults();
        }
        AtomicLongOptions options = AtomicLongOptions.defaults().withExpireAfterCreate(after);
        warnIfPermanent(call, Kind.LONG, name);
        return options;
    }

    ShardedCounterOptions ofSharded(Invocation call, String name) {
        if (after == null) {
            return ShardedCounterOptions.defaults();
        }
        ShardedCounterOptions options = ShardedCounterOptions.defaults().withExpireAfterCreate(after);
        warnIfPermanent(call, Kind.SHARDED, name);
        return options;
    }

    /** It reads before the write, so that a failed read leaves nothing changed. */
    private static void warnIfPermanent(Invocation call, Kind kind, String name) {
        call.counters()
                .admin()
                .describe(kind.stored, name)
                .filter(existing -> existing.expiresAt().isEmpty())
                .ifPresent(existing -> call.note("Warning: " + kind.describe(name)
                        + " exists and never expires; --expire-after counts only at creation, so delete it first"));
    }
}
