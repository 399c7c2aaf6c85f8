package io.counters.simulation;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.function.LongUnaryOperator;

/** How a quota frees what was taken from it. Times are epoch milliseconds. */
sealed interface Refill {
    /** Returns the least that is in use at {@code time}, of an amount that was taken from {@code since} on. */
    double leastLeft(long amount, long since, long time);

    /** Returns the most that is in use at {@code time}, of an amount whose first part was taken by {@code since}. */
    double mostLeft(long amount, long since, long time);

    /** Returns a time by which all is free that was taken by this one. */
    long freeBy(long time);

    /** All at once, at the end of each period. */
    record Periods(LongUnaryOperator end) implements Refill {
        static Periods ofLength(long millis) {
            return new Periods(time -> (time / millis + 1) * millis);
        }

        static Periods ofCalendar(ChronoUnit unit, ZoneId zone) {
            return new Periods(time -> {
                LocalDate day = LocalDate.ofInstant(Instant.ofEpochMilli(time), zone);
                LocalDate next = unit == ChronoUnit.DAYS
                        ? day.plusDays(1)
                        : day.plusMonths(1).withDayOfMonth(1);
                return next.atStartOfDay(zone).toInstant().toEpochMilli();
            });
        }

        @Override
        public double leastLeft(long amount, long since, long time) {
            return time < freeBy(since) ? amount : 0;
        }

        @Override
        public double mostLeft(long amount, long since, long time) {
            return leastLeft(amount, since, time);
        }

        @Override
        public long freeBy(long time) {
            return end.applyAsLong(time);
        }
    }

    /**
     * Evenly, at the rate of any of the plans, in tokens a millisecond.
     *
     * @param doubt how far two callers can disagree on the time at which the rate changes
     */
    record Evenly(long millisFromEmpty, double slowest, double fastest, long doubt) implements Refill {
        /** A token's time is rounded to a nanosecond. */
        private static final double ROUNDING = 1e-4;

        @Override
        public double leastLeft(long amount, long since, long time) {
            return amount - (time - since) * fastest - doubt * (fastest - slowest) - ROUNDING;
        }

        @Override
        public double mostLeft(long amount, long since, long time) {
            return amount - (time - since) * slowest + doubt * (fastest - slowest) + ROUNDING;
        }

        @Override
        public long freeBy(long time) {
            return time + millisFromEmpty;
        }
    }
}
