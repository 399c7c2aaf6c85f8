package io.counters.core.quota;

import io.counters.QuotaOptions;
import io.counters.core.write.Draft;
import io.counters.spi.StoredFormat;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A token bucket, whose value is the time at which it is full, in nanoseconds since 1970. Taking tokens adds their
 * refill time under a range, so grants of different clients commute, except for the first from a full bucket.
 *
 * @param token the nanoseconds that one token stands for in the value. A grant under a plan with another rate converts
 *     the value, so that the number of tokens in use stays as it is
 * @param since the millisecond of the creation or the latest conversion, or of a later write. No client reckons from
 *     an earlier time, or clients with different rates and clocks could each refill the same span of time
 */
record Bucket(QuotaOptions plan, Instant now, long token, long since) implements Allowance {
    private static final String TOKEN = "token";
    private static final String SINCE = "since";
    private static final String CONTESTED = "contested";
    private static final String NO = "no";
    private static final long NANOS_PER_MILLI = 1_000_000;

    /** Leaves room in a {@code long} for the longest refill, which rounding can double. */
    private static final long LAST_MILLI = Instant.parse("2260-01-01T00:00:00Z").toEpochMilli();

    Bucket {
        if (token < 1 || since < 0 || Math.max(since, now.toEpochMilli()) > LAST_MILLI) {
            throw new IllegalStateException(
                    "A token bucket works from 1970 to 2259, but the clock says " + now + "; correct the clock");
        }
    }

    static boolean isPlanned(QuotaOptions plan) {
        return plan.refillTime().isPresent();
    }

    static Bucket unused(QuotaOptions plan, Instant now) {
        return new Bucket(plan, now, tokenOf(plan), now.toEpochMilli());
    }

    static Optional<Allowance> of(QuotaOptions plan, UnaryOperator<String> attributes, Instant now) {
        String token = attributes.apply(TOKEN);
        return token.isEmpty()
                ? Optional.empty()
                : Optional.of(StoredFormat.decode(
                        () -> new Bucket(plan, now, Long.parseLong(token), Long.parseLong(attributes.apply(SINCE)))));
    }

    /** Rounds up, so that the bucket never refills faster than planned. */
    private static long tokenOf(QuotaOptions plan) {
        return divideUp(plan.refillTime().orElseThrow().toNanos(), Math.max(1, plan.limit()));
    }

    private static long divideUp(long dividend, long divisor) {
        return -Math.floorDiv(-dividend, divisor);
    }

    @Override
    public Map<String, String> attributes() {
        return Map.of(TOKEN, Long.toString(token), SINCE, Long.toString(since));
    }

    /** Seen from before a grant, as by a slow clock or an overtaken request, it would look emptier than it is. */
    @Override
    public Allowance writtenAt(Instant time) {
        return new Bucket(plan, now, token, Math.max(since, time.toEpochMilli()));
    }

    private long millis() {
        return Math.max(now.toEpochMilli(), since);
    }

    private long nanos() {
        return millis() * NANOS_PER_MILLI;
    }

    @Override
    public long used(long value) {
        return value <= nanos() ? 0 : divideUp(value - nanos(), token);
    }

    @Override
    public long highestValueFor(long amount) {
        long spare = plan.limit() - amount;
        // A large capacity at another plan's slow rate can outlast a long.
        return spare > (Long.MAX_VALUE - nanos()) / token ? Long.MAX_VALUE : nanos() + spare * token;
    }

    @Override
    public Instant whenFits(long value, long amount) {
        return Instant.ofEpochMilli(divideUp(value - (plan.limit() - amount) * token, NANOS_PER_MILLI));
    }

    @Override
    public Allowance take(Draft draft, long amount) {
        long own = tokenOf(plan);
        if (draft.within(Long.MIN_VALUE, nanos())) {
            draft.set(nanos());
        } else if (own != token) {
            if (tookWithoutConverting(draft, amount)) {
                return this;
            }
            draft.set(nanos() + converted(draft.pinnedValue() - nanos(), own));
        }
        if (isContested(draft)) {
            draft.setAttribute(CONTESTED, NO);
        }
        draft.tryAdd(amount * own);
        if (own == token) {
            return this;
        }
        Bucket next = new Bucket(plan, now, own, millis());
        next.attributes().forEach(draft::setAttribute);
        return next;
    }

    /**
     * A conversion is a compare-and-set, which busy clients of the stored rate would defeat for ever. So a batch that
     * has lost one adds at their rate, and marks the bucket as contested. No later batch does so until a grant at the
     * stored rate has cleared the mark, so that rate does not outlive its clients.
     */
    private boolean tookWithoutConverting(Draft draft, long amount) {
        String thisBatch = Long.toString(now.toEpochMilli());
        boolean took = draft.hasLostRace()
                && (!isContested(draft) || draft.attribute(CONTESTED).equals(thisBatch))
                && amount <= plan.limit() * tokenOf(plan) / token
                && draft.tryAdd(amount * token);
        if (took) {
            draft.setAttribute(CONTESTED, thisBatch);
        }
        return took;
    }

    private static boolean isContested(Draft draft) {
        String mark = draft.attribute(CONTESTED);
        return !mark.isEmpty() && !mark.equals(NO);
    }

    /** Returns how long the tokens that now refill in {@code time} take at another rate. */
    private long converted(long time, long otherToken) {
        return BigDecimal.valueOf(time)
                .multiply(BigDecimal.valueOf(otherToken))
                .divide(BigDecimal.valueOf(token), RoundingMode.CEILING)
                .longValueExact();
    }

    @Override
    public Instant freeBy() {
        return Instant.ofEpochMilli(millis() + divideUp(plan.limit() * tokenOf(plan), NANOS_PER_MILLI));
    }
}
