package io.counters.cli;

import io.counters.CountersAdmin;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that reshape and destroy. A mistyped name is an error here, never a new counter or a quiet success. */
final class AdminCommands {
    private AdminCommands() {}

    record Done(String kind, String name, String result) {}

    static void done(Invocation call, Kind kind, String name, String result) {
        call.print(result, new Done(kind.toString(), name, result));
    }

    private static void requireSharded(Invocation call, String name) {
        Kind.require(call.counters(), name, List.of(Kind.SHARDED));
    }

    @Command(name = "resize", description = "Set a sharded counter's number of shards. Safe under load.")
    static final class Resize extends Named {
        @Parameters(index = "1", paramLabel = "SHARDS", description = "From 1 to 10000.")
        int shards;

        @Override
        public void run(Invocation call) {
            requireSharded(call, name);
            call.counters().shardedCounter(name).resize(shards);
            done(call, Kind.SHARDED, name, "resized");
        }
    }

    @Command(name = "reset", description = "Take a sharded counter back to zero. Asks first.")
    static final class Reset extends Named {
        @Override
        public void run(Invocation call) throws IOException {
            requireSharded(call, name);
            call.confirm("Reset " + Kind.SHARDED.describe(name) + " to zero and forget its keys");
            call.counters().admin().resetShardedCounter(name).join();
            done(call, Kind.SHARDED, name, "reset");
        }
    }

    @Command(name = "read-only", description = "Make a sharded counter refuse adds, or take them again.")
    static final class ReadOnly extends Named {
        @Option(names = "--off", description = "Make it writable again.")
        boolean off;

        @Override
        public void run(Invocation call) {
            call.counters().admin().setReadOnly(name, !off);
            done(call, Kind.SHARDED, name, off ? "available" : "read-only");
        }
    }

    @Command(name = "delete", description = "Delete a counter of any kind. Asks first.")
    static final class Delete extends Named {
        @Option(
                names = "--kind",
                paramLabel = "KIND",
                description =
                        "long, sharded or latch, if they share the name. A sequence, stock or quota always needs it.")
        @Nullable
        Kind given;

        @Override
        public void run(Invocation call) throws IOException {
            Kind kind = Kind.chosen(call.counters(), name, given);
            call.confirm("Delete " + kind.describe(name));
            CountersAdmin admin = call.counters().admin();
            switch (kind) {
                case LONG -> admin.deleteAtomicLong(name);
                case SHARDED -> admin.deleteShardedCounter(name).join();
                case LATCH -> admin.deleteLatch(name);
                case SEQUENCE -> admin.deleteIdSequence(name);
                case STOCK -> admin.deleteStock(name);
                case QUOTA -> admin.deleteQuota(name);
            }
            done(call, kind, name, "deleted");
        }
    }

    @Command(
            name = "sweep",
            description = {
                "Remove what has expired or was left by a crash. Safe under load.",
                "It takes only what one site wrote, so give it the application's --site."
            })
    static final class Sweep implements Action {
        record Swept(long removed) {}

        @Override
        public void run(Invocation call) {
            DamagedRecords.passOver(call, damaged -> {
                long removed = call.counters().admin().sweep();
                call.print("records removed: " + removed, new Swept(removed));
            });
        }
    }
}
