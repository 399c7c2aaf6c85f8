package io.counters.cli;

import io.counters.Quota;
import io.counters.QuotaDecision;
import io.counters.QuotaOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The group of commands for quotas. */
@Command(
        name = "quota",
        description = "Inspect a quota, or take from it.",
        synopsisSubcommandLabel = "COMMAND",
        commandListHeading = "%nCommands:%n",
        subcommands = {QuotaCommands.Describe.class, QuotaCommands.Acquire.class})
final class QuotaCommands {
    @Command(name = "describe", description = "Show its plan, its use, what remains and when it is full again.")
    static final class Describe extends Named {
        @Override
        public void run(Invocation call) {
            CounterReport.ofQuota(call, name).print(call);
        }
    }

    @Command(
            name = "acquire",
            description = {
                "Take an amount from a quota, or nothing.",
                "Give the plan: --limit, and one of --window, --refill and --calendar. It asks first if the quota is in"
                        + " use with another period."
            })
    static final class Acquire extends Named {
        @Parameters(index = "1", arity = "0..1", paramLabel = "AMOUNT", description = "At least 1. Default: 1.")
        long amount = 1;

        @Mixin
        final PlanOptions plan = new PlanOptions();

        @Option(names = "--key", paramLabel = "KEY", description = "Charge once for this key, however often it is run.")
        @Nullable
        String key;

        record Decision(
                String name,
                boolean allowed,
                long remaining,
                @Nullable Long retryAfterMillis) {}

        @Override
        public void run(Invocation call) throws IOException {
            QuotaOptions options = plan.toOptions();
            confirmAnyNewPeriod(call, PlanReport.of(options));
            Quota quota = call.counters().quota(name, options);
            QuotaDecision decision = key == null ? quota.tryAcquire(amount) : quota.tryAcquire(amount, key);
            call.print(
                    (decision.allowed() ? "allowed: " : "refused: ") + decision.remaining() + " left",
                    new Decision(
                            name,
                            decision.allowed(),
                            decision.remaining(),
                            decision.retryAfter().map(Duration::toMillis).orElse(null)));
            if (!decision.allowed()) {
                String wayOut = decision.retryAfter()
                        .map(wait -> "Try again in " + wait.plusMillis(999).toSeconds() + "s")
                        .orElse("That is more than its limit of " + options.limit() + ", so waiting will not help");
                throw new Failure(
                        Exit.REFUSED,
                        "Taking " + amount + " from " + Kind.QUOTA.describe(name) + " is refused; nothing changed. "
                                + wayOut);
            }
        }

        /** A grant for a month, on a quota of a minute, would keep the application's window shut for that month. */
        private void confirmAnyNewPeriod(Invocation call, PlanReport given) throws IOException {
            Optional<PlanReport> other = call.counters()
                    .admin()
                    .describeQuota(name)
                    .map(found -> PlanReport.of(found.options()))
                    // The library itself refuses a change between a bucket and a window.
                    .filter(stored -> stored.isBucket() == given.isBucket())
                    .filter(stored -> !stored.period().equals(given.period()));
            if (other.isPresent()) {
                call.confirm("Change " + Kind.QUOTA.describe(name) + " from "
                        + other.get().inWords() + " to " + given.inWords());
            }
        }
    }
}
