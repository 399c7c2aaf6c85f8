package io.counters.cli;

import io.counters.LatchDescription;
import io.counters.TaskFailure;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A latch as {@code latch list} and {@code latch describe} show it, with the names of its JSON fields. */
record LatchReport(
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

    record LastFailure(String task, String reason, String failedAt) {
        static LastFailure of(TaskFailure failure) {
            return new LastFailure(
                    failure.task(), failure.reason(), failure.failedAt().toString());
        }
    }

    static LatchReport of(LatchDescription latch, Split split) {
        return new LatchReport(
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

    static String stateOf(LatchDescription latch) {
        return latch.abortReason().isPresent() ? "aborted" : latch.count() == 0 ? "open" : "waiting";
    }
}
