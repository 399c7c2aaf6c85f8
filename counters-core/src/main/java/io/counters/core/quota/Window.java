package io.counters.core.quota;

import io.counters.QuotaOptions;
import io.counters.core.write.Draft;
import io.counters.spi.StoredFormat;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A fixed or calendar window, whose value is the amount used.
 *
 * @param until the stored window's end. It only rises, and every earlier time counts as within that window, so a slow
 *     clock cannot start a finished one again
 */
record Window(QuotaOptions plan, Instant now, Instant until) implements Allowance {
    private static final String UNTIL = "until";

    static Window unused(QuotaOptions plan, Instant now) {
        return new Window(plan, now, end(plan, now));
    }

    static Optional<Allowance> of(QuotaOptions plan, UnaryOperator<String> attributes, Instant now) {
        String until = attributes.apply(UNTIL);
        return until.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        StoredFormat.decode(() -> new Window(plan, now, Instant.ofEpochMilli(Long.parseLong(until)))));
    }

    /** Returns the end of the plan's window that holds this time, which every client computes alike. */
    static Instant end(QuotaOptions plan, Instant now) {
        if (plan.window().isPresent()) {
            long length = plan.window().get().toMillis();
            return now.plusMillis(length - Math.floorMod(now.toEpochMilli(), length));
        }
        ZoneId zone = plan.zone().orElseThrow();
        ChronoUnit unit = plan.calendarUnit().orElseThrow();
        LocalDate today = LocalDate.ofInstant(now, zone);
        LocalDate next = (unit == ChronoUnit.MONTHS ? today.withDayOfMonth(1) : today).plus(1, unit);
        Instant end = next.atStartOfDay(zone).toInstant();
        // Where clocks go back across midnight, yesterday's date returns after today has begun.
        return end.isAfter(now) ? end : next.plus(1, unit).atStartOfDay(zone).toInstant();
    }

    @Override
    public Map<String, String> attributes() {
        return Map.of(UNTIL, Long.toString(until.toEpochMilli()));
    }

    private boolean isOver() {
        return !now.isBefore(until);
    }

    @Override
    public long used(long value) {
        return isOver() ? 0 : Math.max(0, value);
    }

    @Override
    public long highestValueFor(long amount) {
        return isOver() ? Long.MAX_VALUE : plan.limit() - amount;
    }

    @Override
    public Instant whenFits(long value, long amount) {
        return until;
    }

    @Override
    public Allowance take(Draft draft, long amount) {
        if (isOver()) {
            draft.set(amount);
        } else {
            draft.tryAdd(amount);
        }
        // A plan with longer windows than the stored one's carries the amount on to its own end.
        Window own = unused(plan, now);
        if (!own.until.isAfter(until)) {
            return this;
        }
        own.attributes().forEach(draft::setAttribute);
        return own;
    }

    @Override
    public Instant freeBy() {
        return until;
    }
}
