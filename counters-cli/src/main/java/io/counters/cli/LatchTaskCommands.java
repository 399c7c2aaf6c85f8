package io.counters.cli;

import io.counters.LatchDescription;
import java.io.IOException;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The commands that list a latch's tasks. */
final class LatchTaskCommands {
    private LatchTaskCommands() {}

    record Task(String task) {}

    private static void print(Invocation call, Stream<String> tasks) {
        tasks.forEachOrdered(task -> call.print(task, new Task(task)));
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
