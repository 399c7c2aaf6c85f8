package io.counters.cli;

import io.counters.DistributedCountDownLatch;
import io.counters.DistributedCountUpDownLatch;
import io.counters.LatchDescription;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The commands that report a latch's tasks. */
final class LatchCountCommands {
    private LatchCountCommands() {}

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
            // This refusal has no type of its own. A test holds core to these words.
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
}
