package io.counters.cli;

import io.counters.QuotaOptions;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that give a quota's plan. */
final class PlanOptions {
    @Option(names = "--limit", paramLabel = "N", required = true, description = "The limit, or a bucket's capacity.")
    long limit;

    @Option(names = "--window", paramLabel = "TIME", description = "A fixed window of this length, such as 1m.")
    @Nullable
    Duration window;

    @Option(names = "--refill", paramLabel = "TIME", description = "A token bucket that refills from empty in this.")
    @Nullable
    Duration refill;

    @Option(names = "--calendar", paramLabel = "UNIT", description = "Each day or month of --zone.")
    @Nullable
    ChronoUnit unit;

    @Option(names = "--zone", paramLabel = "ZONE", description = "Such as Europe/Paris, UTC or +05:30.")
    @Nullable
    ZoneId zone;

    @Option(names = "--key-retention", paramLabel = "TIME", description = "How long --key is kept. Default: 10m.")
    @Nullable
    Duration retention;

    QuotaOptions toOptions() {
        if (Stream.of(window, refill, unit).filter(Objects::nonNull).count() != 1) {
            throw new Failure(
                    Exit.USAGE,
                    "Give one of --window TIME, --refill TIME and --calendar day or month; 'counters quota describe'"
                            + " shows the plan in use");
        }
        QuotaOptions options = withPeriod();
        return retention == null ? options : options.withKeyRetention(retention);
    }

    private QuotaOptions withPeriod() {
        if (unit != null && zone != null) {
            return QuotaOptions.perCalendar(limit, unit, zone);
        } else if (window != null && zone == null) {
            return QuotaOptions.perWindow(limit, window);
        } else if (refill != null && zone == null) {
            return QuotaOptions.tokenBucket(limit, refill);
        }
        throw new Failure(Exit.USAGE, "--calendar and --zone go together, as in --calendar day --zone Europe/Paris");
    }
}
