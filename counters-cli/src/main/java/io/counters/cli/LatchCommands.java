package io.counters.cli;

import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.LatchDescription;
import io.counters.LatchLevel;
import io.counters.LatchOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The group of latch commands, and the two that create and abort one. */
@Command(
        name = "latch",
        description = "Create, count, wait on, inspect and abort latches.",
        synopsisSubcommandLabel = "COMMAND",
        commandListHeading = "%nCommands:%n",
        footer = {
            "",
            "When a job is stuck:",
            "  counters latch list                     which latch has stopped moving",
            "  counters latch pending NAME [FILE]      which tasks it still waits for",
            "  counters latch failed NAME              which tasks have failed",
            "  counters latch abort NAME REASON        fail its waiters"
        },
        subcommands = {
            LatchListCommand.class,
            LatchCommands.Create.class,
            LatchCountCommands.Up.class,
            LatchCountCommands.Down.class,
            LatchCountCommands.Fail.class,
            LatchAwaitCommand.class,
            LatchDescribeCommand.class,
            LatchTaskCommands.Pending.class,
            LatchTaskCommands.Finished.class,
            LatchTaskCommands.Failed.class,
            LatchCommands.Abort.class
        })
final class LatchCommands {
    record Outcome(String name, String result) {}

    @Command(name = "create", description = "Create a latch that opens when its count reaches zero.")
    static final class Create extends Named {
        @Parameters(index = "1", paramLabel = "COUNT", description = "The number of tasks. May be 0 with --up-down.")
        long count;

        @Option(names = "--up-down", description = "Let it be counted up too. Implies --or-join.")
        boolean upDown;

        @Option(names = "--or-join", description = "Succeed if the same latch exists already.")
        boolean orJoin;

        @Option(names = "--expire-after", paramLabel = "TIME", description = "Expire after this long with no write.")
        @Nullable
        Duration expiry;

        @Option(
                names = "--sites",
                paramLabel = "SITE",
                split = ",",
                description = "Span these sites, of which --site must be one.")
        List<String> sites = new ArrayList<>();

        @Option(names = "--max-failures", paramLabel = "N", description = "Abort it when more than N tasks fail.")
        @Nullable
        Long maxFailures;

        @Option(
                names = "--shards",
                paramLabel = "N",
                description = "Spread it over N records, for many workers on HBase or Datastore.")
        int shards = 1;

        @Override
        public void run(Invocation call) {
            LatchOptions options = LatchOptions.defaults().withShards(shards);
            if (maxFailures != null) {
                options = options.withMaxFailures(maxFailures);
            }
            if (expiry != null) {
                options = options.withExpireAfterWrite(expiry);
            }
            if (!sites.isEmpty()) {
                options = options.withLevel(LatchLevel.XDC)
                        .withSites(sites.stream().map(String::strip).toList());
            }
            if (upDown) {
                call.counters().getOrCreateCountUpDownLatch(name, count, options);
            } else if (orJoin) {
                call.counters().getOrCreateCountDownLatch(name, count, options);
            } else {
                call.counters().createCountDownLatch(name, count, options);
            }
            call.print("ready", new Outcome(name, "ready"));
        }
    }

    @Command(name = "abort", description = "Fail a latch's present and later waiters. Asks first.")
    static final class Abort extends Named {
        @Parameters(index = "1", arity = "0..1", paramLabel = "REASON", description = "What the waiters are told.")
        String reason = "aborted from the command line";

        @Override
        public void run(Invocation call) throws IOException {
            Counters counters = call.counters();
            DistributedCountDownLatch latch = counters.getCountDownLatch(name);
            LatchDescription before = counters.admin().describeLatch(name);
            call.confirm("Abort " + Kind.LATCH.describe(name) + " at a count of " + before.count());
            latch.abort(reason);
            String stored = counters.admin()
                    .describeLatch(name)
                    .abortReason()
                    .orElseThrow(() -> new Failure(Exit.REFUSED, "'" + name + "' is open already; nothing changed"));
            if (!stored.equals(reason)) {
                call.note("It was aborted before, and keeps that reason: " + stored);
            }
            call.print("aborted", new Outcome(name, "aborted"));
        }
    }
}
