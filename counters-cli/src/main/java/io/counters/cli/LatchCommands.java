package io.counters.cli;

import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.DistributedCountUpDownLatch;
import io.counters.LatchDescription;
import io.counters.LatchLevel;
import io.counters.LatchOptions;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The group of latch commands, and those of them that change or wait on a latch. */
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
            LatchReports.Overview.class,
            LatchCommands.Create.class,
            LatchCommands.Up.class,
            LatchCommands.Down.class,
            LatchCommands.Fail.class,
            LatchCommands.Await.class,
            LatchReports.Describe.class,
            LatchReports.Pending.class,
            LatchReports.Finished.class,
            LatchReports.Failed.class,
            LatchCommands.Abort.class
        })
final class LatchCommands {
    record Outcome(String name, String result) {}

    /** The last four are null if the latch could not be read once more. */
    record Opened(
            String name,
            String result,
            @Nullable Long succeeded,
            @Nullable Long failed,
            @Nullable BigDecimal rate,
            @Nullable String step) {}

    record Counted(String name, @Nullable String task, boolean counted) {}

    private static void count(Invocation call, String name, List<String> tasks, Runnable one, Predicate<String> named) {
        if (tasks.isEmpty()) {
            one.run();
            call.print("counted", new Counted(name, null, true));
        }
        tasks.forEach(task -> report(call, name, task, "counted", named));
    }

    private static void report(Invocation call, String name, String task, String ifFirst, Predicate<String> report) {
        try {
            boolean counted = report.test(task);
            call.print((counted ? ifFirst : "counted before") + ": " + task, new Counted(name, task, counted));
        } catch (IllegalStateException e) {
            throw String.valueOf(e.getMessage()).contains(" was never counted up, ") ? neverStarted(name, task) : e;
        }
    }

    private static Failure neverStarted(String name, String task) {
        return new Failure(
                Exit.REFUSED,
                "The task '" + task + "' of " + Kind.LATCH.describe(name)
                        + " was never counted up, so it is not counted down. The initial count takes 'latch down' with no"
                        + " task; for named tasks, create the latch at 0 and run 'latch up' first");
    }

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

    @Command(name = "up", description = "Count an up-down latch up, once for each task.")
    static final class Up extends Named {
        @Parameters(index = "1..*", paramLabel = "TASK", description = "With none, add one, each time it is run.")
        List<String> tasks = new ArrayList<>();

        @Override
        public void run(Invocation call) {
            if (!call.counters().admin().describeLatch(name).isUpDown()) {
                throw new Failure(Exit.REFUSED, "'" + name + "' only counts down; it was created without --up-down");
            }
            DistributedCountUpDownLatch latch = call.counters().getCountUpDownLatch(name);
            count(call, name, tasks, latch::countUp, latch::countUp);
        }
    }

    @Command(name = "down", description = "Count a latch down, once for each task.")
    static final class Down extends Named {
        @Parameters(index = "1..*", paramLabel = "TASK", description = "With none, subtract one, each time it is run.")
        List<String> tasks = new ArrayList<>();

        @Override
        public void run(Invocation call) {
            DistributedCountDownLatch latch = call.counters().getCountDownLatch(name);
            count(call, name, tasks, latch::countDown, latch::countDown);
        }
    }

    @Command(name = "fail", description = "Count a task down as failed, unless it was counted before.")
    static final class Fail extends Named {
        @Parameters(index = "1", paramLabel = "TASK", description = "Exact.")
        String task = "";

        @Parameters(index = "2", arity = "0..1", paramLabel = "REASON", description = "Up to 1,000 bytes.")
        String reason = "failed from the command line";

        @Override
        public void run(Invocation call) {
            DistributedCountDownLatch latch = call.counters().getCountDownLatch(name);
            report(call, name, task, "failed", failed -> latch.fail(failed, reason));
            if (!call.options.quiet) {
                Split.tryDescribe(call, name)
                        .flatMap(LatchDescription::abortReason)
                        .ifPresent(why -> call.note("The latch is now aborted: " + why));
            }
        }
    }

    @Command(name = "await", description = "Wait for a latch to open, showing progress.")
    static final class Await extends Named {
        @Option(names = "--timeout", paramLabel = "TIME", description = "Give up after this, such as 30s or 5m.")
        @Nullable
        Duration limit;

        @Override
        public void run(Invocation call) throws InterruptedException {
            Counters counters = call.counters();
            DistributedCountDownLatch latch = counters.getCountDownLatch(name);
            long total = counters.admin().describeLatch(name).initialCount();
            Optional<Split> split;
            try (Progress progress = Progress.follow(call, name, total)) {
                if (limit == null) {
                    latch.await();
                } else if (!latch.await(limit)) {
                    throw new Failure(
                            Exit.TIMED_OUT, "'" + name + "' did not open in time; 'counters latch pending' shows why");
                }
                split = progress.complete();
            }
            call.print(
                    "open",
                    split.map(last -> new Opened(
                                    name, "open", last.succeeded(), last.failed(), last.rate(), last.stepName()))
                            .orElse(new Opened(name, "open", null, null, null, null)));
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
