package io.counters.cli;

import io.counters.LatchDescription;
import io.counters.StoreUnavailableException;
import java.time.Instant;
import java.util.OptionalLong;
import picocli.CommandLine.Command;

@Command(name = "describe", description = "Show a latch's state, count, failures, rate, final step and age.")
final class LatchDescribeCommand extends Named {
    @Override
    public void run(Invocation call) {
        LatchDescription latch = call.counters().admin().describeLatch(name);
        LatchReport report =
                LatchReport.of(latch, Split.of(latch, latch.isUpDown() ? readSucceeded(call) : latch.succeeded()));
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
            call.printHeading("  at:           " + Words.dated(failure.failedAt()));
        });
        if (report.rate() != null) {
            call.printHeading("rate:           " + report.rate().toPlainString() + " tasks a second");
        }
        call.printHeading("final step:     " + report.step()
                + (latch.stepRuns() > 1 ? ", begun " + latch.stepRuns() + " times" : ""));
        call.printHeading("created:        " + Words.dated(latch.createdAt()));
        call.printHeading("last progress:  " + Words.dated(latch.lastProgressAt()));
        call.printHeading(
                "expires:        " + latch.expiresAt().map(Instant::toString).orElse("never"));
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
