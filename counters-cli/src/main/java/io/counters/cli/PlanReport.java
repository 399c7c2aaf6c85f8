package io.counters.cli;

import io.counters.QuotaOptions;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** A quota's plan as the commands show it, with the names of its JSON fields. It has one of the three periods. */
record PlanReport(
        long limit,
        @Nullable Long windowMillis,
        @Nullable Long refillMillis,
        @Nullable String calendar,
        @Nullable String zone) {

    static PlanReport of(QuotaOptions options) {
        return new PlanReport(
                options.limit(),
                options.window().map(Duration::toMillis).orElse(null),
                options.refillTime().map(Duration::toMillis).orElse(null),
                options.calendarUnit()
                        .map(unit -> unit == ChronoUnit.DAYS ? "day" : "month")
                        .orElse(null),
                options.zone().map(PlanReport::nameOf).orElse(null));
    }

    /** UTC, Etc/UTC, GMT and Z are one zone. */
    private static String nameOf(ZoneId zone) {
        String id = zone.normalized().getId();
        return id.equals("Z") ? "UTC" : id;
    }

    boolean isBucket() {
        return refillMillis != null;
    }

    String inWords() {
        return limit + " " + period();
    }

    String period() {
        if (windowMillis != null) {
            return "per window of " + Words.exactly(windowMillis);
        }
        return refillMillis != null
                ? "in a token bucket that refills in " + Words.exactly(refillMillis)
                : "per calendar " + calendar + " in " + zone;
    }
}
