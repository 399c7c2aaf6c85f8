package io.counters.core.quota;

import io.counters.QuotaOptions;
import io.counters.core.call.Call;
import io.counters.spi.StoredFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.function.UnaryOperator;

/**
 * A handle's options.
 *
 * @param text how they are stored for the person on call; no decision rests on that
 */
record QuotaPlan(QuotaOptions options, String text) {
    static final String ATTRIBUTE = "plan";

    static QuotaPlan of(QuotaOptions options) {
        String period = options.window()
                .map(length -> "window " + length)
                .or(() -> options.refillTime().map(time -> "bucket " + time))
                .orElseGet(() -> (options.calendarUnit().orElseThrow() == ChronoUnit.DAYS ? "day " : "month ")
                        + options.zone().orElseThrow().getId());
        return new QuotaPlan(options, options.limit() + " " + period + " " + options.keyRetention());
    }

    static QuotaPlan parse(String text) {
        return StoredFormat.decode(() -> {
            String[] words = text.split(" ", -1);
            long limit = Long.parseLong(words[0]);
            QuotaOptions options = switch (words[1]) {
                case "window" -> QuotaOptions.perWindow(limit, Duration.parse(words[2]));
                case "bucket" -> QuotaOptions.tokenBucket(limit, Duration.parse(words[2]));
                case "day" -> QuotaOptions.perCalendar(limit, ChronoUnit.DAYS, ZoneId.of(words[2]));
                case "month" -> QuotaOptions.perCalendar(limit, ChronoUnit.MONTHS, ZoneId.of(words[2]));
                default -> throw new IllegalArgumentException("The plan is of no known kind");
            };
            return new QuotaPlan(options.withKeyRetention(Duration.parse(words[3])), text);
        });
    }

    /** Returns what a stored quota allows under this plan, which must be of its kind. */
    Allowance allowance(Call call, UnaryOperator<String> attributes, Instant now) {
        return Allowance.of(options, attributes, now).orElseThrow(() -> {
            String kinds = Bucket.isPlanned(options)
                    ? "it counts in windows, and this handle's plan is a token bucket"
                    : "it is a token bucket, and this handle's plan counts in windows";
            return new IllegalArgumentException(call.describe(
                    kinds + ", so nothing changed; give the new plan another name, or delete the quota first"));
        });
    }
}
