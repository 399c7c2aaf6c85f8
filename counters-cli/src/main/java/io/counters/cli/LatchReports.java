package io.counters.cli;

import io.counters.CounterKind;
import io.counters.CountersAdmin;
import io.counters.LatchDescription;
import io.counters.LatchNotFoundException;
import io.counters.StoreUnavailableException;
import io.counters.TaskFailure;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The commands that only look at latches. */
final class LatchReports {
    private LatchReports() {}

    record Task(String task) {}

    record LastFailure(String task, String reason, String failedAt) {
        static LastFailure of(TaskFailure failure) {
            return new LastFailure(
                    failure.task(), failure.reason(), failure.failedAt().toString());
        }
    }

    record Report(
            String name,
            String state,
            String type,
            String level,
            long count,
            long initialCount,
            Map<String, Long> countPerSite,
            String createdAt,
            String lastProgressAt,
            @Nullable String expiresAt,
            @Nullable String abortReason,
            @Nullable Long succeeded,
            long failed,
            @Nullable Long maxFailures,
            @Nullable LastFailure lastFailure,
            @Nullable BigDecimal rate,
            String step,
            long stepRuns,
            int shards) {

        static Report of(LatchDescription latch, Split split) {
            return new Report(
                    latch.name(),
                    stateOf(latch),
                    latch.isUpDown() ? "up-down" : "count-down",
                    latch.level().name(),
                    latch.count(),
                    latch.initialCount(),
                    new TreeMap<>(latch.countPerSite()),
                    latch.createdAt().toString(),
                    latch.lastProgressAt().toString(),
                    latch.expiresAt().map(Instant::toString).orElse(null),
                    latch.abortReason().orElse(null),
                    split.succeeded(),
                    split.failed(),
                    latch.maxFailures().isPresent() ? latch.maxFailures().getAsLong() : null,
                    latch.lastFailure().map(LastFailure::of).orElse(null),
                    split.rate(),
                    split.stepName(),
                    latch.stepRuns(),
                    latch.shards());
        }
    }

    private static String stateOf(LatchDescription latch) {
        return latch.abortReason().isPresent() ? "aborted" : latch.count() == 0 ? "open" : "waiting";
    }

    private static String age(Instant time) {
        long seconds = Math.max(0, Duration.between(time, Instant.now()).toSeconds());
        if (seconds < 120) {
            return seconds + "s";
        }
        return seconds < 7_200
                ? seconds / 60 + "m"
                : seconds < 172_800 ? seconds / 3_600 + "h" : seconds / 86_400 + "d";
    }

    private static String dated(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS) + " (" + age(time) + " ago)";
    }

    private static void print(Invocation call, Stream<String> tasks) {
        tasks.forEachOrdered(task -> call.print(task, new Task(task)));
    }

    @Command(name = "list", description = "List latches: waiting ones first, the longest idle at the top.")
    static final class Overview implements Action {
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
                    .sorted(Comparator.comparing(LatchReports::stateOf, Comparator.reverseOrder())
                            .thenComparing(LatchDescription::lastProgressAt))
                    .toList();
            if (latches.isEmpty()) {
                call.note("No latches found. Is this the right store, --namespace and --site?");
                return;
            }
            call.printHeading(String.format(ROW, "STATE", "TYPE", "COUNT", "IDLE", "NAME"));
            for (LatchDescription latch : latches) {
                Report report = Report.of(latch, Split.of(latch));
                String idle = age(latch.lastProgressAt());
                call.print(
                        String.format(ROW, report.state(), report.type(), latch.count(), idle, latch.name()), report);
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

    @Command(name = "describe", description = "Show a latch's state, count, failures, rate, final step and age.")
    static final class Describe extends Named {
        @Override
        public void run(Invocation call) {
            LatchDescription latch = call.counters().admin().describeLatch(name);
            Report report =
                    Report.of(latch, Split.of(latch, latch.isUpDown() ? readSucceeded(call) : latch.succeeded()));
            call.print("name:           " + name, report);
            call.printHeading("state:          " + report.state());
            latch.abortReason().ifPresent(reason -> call.printHeading("reason:         " + reason));
            call.printHeading("type:           " + report.type() + ", " + report.level()
                    + (latch.shards() > 1 ? ", " + latch.shards() + " shards" : ""));
            call.printHeading("count:          " + latch.count() + ", created with " + latch.initialCount());
            report.countPerSite().forEach((site, share) -> call.printHeading("  at site " + site + ": " + share));
            if (report.succeeded() != null) {
                call.printHeading("succeeded:      " + report.succeeded());
            }
            call.printHeading("failed:         " + report.failed()
                    + (report.maxFailures() == null ? "" : ", with a limit of " + report.maxFailures()));
            latch.lastFailure().ifPresent(failure -> {
                call.printHeading("  last:         " + failure.task());
                call.printHeading("  because:      " + failure.reason());
                call.printHeading("  at:           " + dated(failure.failedAt()));
            });
            if (report.rate() != null) {
                call.printHeading("rate:           " + report.rate().toPlainString() + " tasks a second");
            }
            call.printHeading("final step:     " + report.step()
                    + (latch.stepRuns() > 1 ? ", begun " + latch.stepRuns() + " times" : ""));
            call.printHeading("created:        " + dated(latch.createdAt()));
            call.printHeading("last progress:  " + dated(latch.lastProgressAt()));
            call.printHeading("expires:        "
                    + latch.expiresAt().map(Instant::toString).orElse("never"));
        }

        private OptionalLong readSucceeded(Invocation call) {
            try {
                return OptionalLong.of(
                        call.counters().getCountDownLatch(name).progress().succeeded());
            } catch (StoreUnavailableException e) {
                call.note("Its tasks were not all read within --store-timeout, so those that succeeded are not shown");
                return OptionalLong.empty();
            }
        }
    }

    @Command(name = "finished", description = "List the tasks that have been counted down, failed ones included.")
    static final class Finished extends Named {
        @Override
        public void run(Invocation call) {
            print(call, call.counters().getCountDownLatch(name).finishedTasks());
        }
    }

    @Command(name = "failed", description = "List the tasks that have failed.")
    static final class Failed extends Named {
        @Override
        public void run(Invocation call) {
            print(call, call.counters().getCountDownLatch(name).failedTasks());
        }
    }

    @Command(
            name = "pending",
            description = {
                "List the tasks that a latch still waits for.",
                "An up-down latch knows them. A count-down latch knows only its finished tasks, so give it all that"
                        + " are expected, in FILE or on standard input."
            })
    static final class Pending extends Named {
        @Parameters(
                index = "1",
                arity = "0..1",
                paramLabel = "FILE",
                description = "The expected tasks, one a line, in UTF-8; - is standard input.")
        @Nullable
        String file;

        @Override
        public void run(Invocation call) throws IOException {
            LatchDescription latch = call.counters().admin().describeLatch(name);
            if (file == null && latch.isUpDown()) {
                print(call, call.counters().getCountUpDownLatch(name).pendingTasks());
                return;
            }
            if (file == null) {
                String need = "A count-down latch knows only its finished tasks";
                if (call.terminal.interactive()) {
                    throw new Failure(Exit.USAGE, need + "; add a FILE of all that are expected, one a line");
                }
                call.note(need + ", so the expected ones are read from standard input");
            }
            ExpectedTasks expected = ExpectedTasks.read(file == null ? "-" : file, call.terminal.in());
            long unlisted = call.counters()
                    .getCountDownLatch(name)
                    .finishedTasks()
                    .filter(task -> !expected.tickOff(task))
                    .count();
            Set<String> pending = expected.remaining();
            print(call, pending.stream());
            if (unlisted > 0) {
                call.note(
                        "Warning: finished tasks that are not in the list: " + unlisted + ". Names must match exactly");
            }
            if (pending.size() != latch.count()) {
                call.note("Warning: the list leaves " + pending.size() + " pending, but the count is " + latch.count());
            }
        }
    }
}
