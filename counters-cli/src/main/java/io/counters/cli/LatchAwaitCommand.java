package io.counters.cli;

import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "await", description = "Wait for a latch to open, showing progress.")
final class LatchAwaitCommand extends Named {
    @Option(names = "--timeout", paramLabel = "TIME", description = "Give up after this, such as 30s or 5m.")
    @Nullable
    Duration limit;

    /** The last four are null if the latch could not be read once more. */
    record Opened(
            String name,
            String result,
            @Nullable Long succeeded,
            @Nullable Long failed,
            @Nullable BigDecimal rate,
            @Nullable String step) {}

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
                split.map(last ->
                                new Opened(name, "open", last.succeeded(), last.failed(), last.rate(), last.stepName()))
                        .orElse(new Opened(name, "open", null, null, null, null)));
    }
}
