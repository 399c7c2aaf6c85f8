package io.counters.simulation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.counters.Quota;
import io.counters.QuotaDecision;
import io.counters.QuotaOptions;
import io.counters.core.store.Keys;
import io.counters.history.Violation;
import io.counters.simulation.QuotaCall.Reply;
import io.counters.simulation.QuotaCall.Request;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/** Takes from one quota, with keys and without, under one limit or several. Now and then it is left idle. */
final class QuotaWorkload extends TimedWorkload {
    enum Kind {
        WINDOW,
        BUCKET,
        CALENDAR
    }

    private record Asked(Request request, TracedCall call, Supplier<Optional<Reply>> reply) {}

    private static final String NAME = "quota";
    private static final String KEY = World.KEYS.of(Keys.Kind.QUOTA, NAME);
    /** Their clocks change at two in the morning, at midnight, and by half an hour. */
    private static final List<String> ZONES =
            List.of("America/New_York", "America/Santiago", "America/Havana", "Australia/Lord_Howe");

    /** A refusal without a key may rest on an answer of the last second, to a call that began before that. */
    private static final long OLDEST_REFUSAL = MILLISECONDS.toNanos(1_000) + Node.TIMEOUT.toNanos();

    private static final int MOST_ATTEMPTS_TO_REMOVE = 15;

    private final Kind kind;
    private final List<Long> limits;
    private final Duration retention;
    private final long periodMillis;
    private final LongFunction<QuotaOptions> plan;
    private final Optional<Refill> periods;
    private final List<Asked> asked = new ArrayList<>();
    private int steps;

    QuotaWorkload(World world, Kind kind) {
        super(world);
        this.kind = kind;
        long limit = dice.between(2, 8);
        limits = dice.oneIn(2) ? List.of(limit) : List.of(limit, limit, (long) dice.between(0, 12));
        retention = drawRetention(Duration.ofMinutes(10));
        periodMillis = dice.between(40, 900);
        Duration period = Duration.ofMillis(periodMillis);
        if (kind == Kind.BUCKET) {
            plan = capacity -> QuotaOptions.tokenBucket(capacity, period);
            periods = Optional.empty();
        } else if (kind == Kind.WINDOW) {
            plan = most -> QuotaOptions.perWindow(most, period);
            periods = Optional.of(Refill.Periods.ofLength(periodMillis));
        } else {
            ZoneId zone = ZoneId.of(dice.among(ZONES));
            ChronoUnit unit = dice.oneIn(3) ? ChronoUnit.MONTHS : ChronoUnit.DAYS;
            plan = most -> QuotaOptions.perCalendar(most, unit, zone);
            periods = Optional.of(Refill.Periods.ofCalendar(unit, zone));
            Instant change = zone.getRules()
                    .nextTransition(world.now().plus(Duration.ofDays(dice.between(0, 365))))
                    .getInstant();
            world.leapTo(change.minus(Duration.ofHours(dice.between(1, 40))).toEpochMilli());
        }
    }

    private Refill refill() {
        return periods.orElseGet(() -> {
            var rates = limits.stream()
                    .filter(limit -> limit > 0)
                    .mapToDouble(limit -> (double) limit / periodMillis)
                    .summaryStatistics();
            long spread = NANOSECONDS.toMillis(world.skews.getMax() - world.skews.getMin());
            return new Refill.Evenly(periodMillis, rates.getMin(), rates.getMax(), spread + Link.PATIENCE_MILLIS + 1);
        });
    }

    @Override
    public int steps() {
        return 40;
    }

    @Override
    public void step(Node node) {
        int latest = steps++ / 4;
        int index = dice.between(Math.max(0, latest - 3), latest);
        long limit = dice.among(limits);
        if (dice.oneIn(10)) {
            leap();
        }
        switch (dice.between(0, 15)) {
            case 0, 1, 2, 3, 4, 5 -> ask(node, new Request(limit, dice.between(1, 3), ""), dice.oneIn(3));
            case 6, 7, 8, 9, 10, 11, 12 -> ask(node, new Request(limit, 1 + index % 3, "key-" + index), dice.oneIn(3));
            case 13 -> removeExpired(node);
            default -> ask(node, new Request(limit, 0, ""), false);
        }
    }

    /** To about the time at which the quota is free again or disappears, or at which a key is forgotten. */
    private void leap() {
        long now = world.now().toEpochMilli();
        long target = switch (dice.between(0, 5)) {
            case 0 -> now + retention.toMillis();
            case 1 ->
                refill().freeBy(now) + Duration.ofMinutes(dice.between(4, 17)).toMillis();
            default -> kind == Kind.BUCKET ? now + periodMillis / 3 : refill().freeBy(now);
        };
        world.leapTo(target - dice.between(0, 60));
    }

    private TracedCall ask(Node node, Request request, boolean async) {
        Supplier<Quota> quota =
                () -> node.counters.quota(NAME, plan.apply(request.limit()).withKeyRetention(retention));
        long amount = request.amount();
        String key = request.key();
        if (async) {
            var reply = new AtomicReference<Reply>();
            TracedCall call = node.askAsync(
                    request.toString(),
                    () -> key.isEmpty()
                            ? quota.get().tryAcquireAsync(amount)
                            : quota.get().tryAcquireAsync(amount, key),
                    decision -> reply.set(replyOf(decision)));
            asked.add(new Asked(request, call, () -> Optional.ofNullable(reply.get())));
            return call;
        }
        Node.Answer<Reply> answer = node.ask(
                request.toString(),
                () -> amount == 0
                        ? new Reply(false, quota.get().remaining(), OptionalLong.empty())
                        : replyOf(
                                key.isEmpty()
                                        ? quota.get().tryAcquire(amount)
                                        : quota.get().tryAcquire(amount, key)));
        asked.add(new Asked(request, answer.call(), answer::value));
        return answer.call();
    }

    private static Reply replyOf(QuotaDecision decision) {
        return new Reply(
                decision.allowed(),
                decision.remaining(),
                decision.retryAfter().stream().mapToLong(Duration::toMillis).findFirst());
    }

    /** The quota is left idle until it has gone, and must then give its whole limit. */
    @Override
    void finishOnce(Node node) {
        long limit = limits.get(0);
        Workload.mustSucceed(ask(node, new Request(limit, 0, ""), false));
        world.leapTo(refill().freeBy(world.fastestClock().toEpochMilli())
                + Duration.ofHours(1).toMillis());
        for (int attempts = 0; world.server(node.site).records.cell(KEY).isPresent(); attempts++) {
            if (attempts == MOST_ATTEMPTS_TO_REMOVE) {
                throw new Violation("A quota stays although it is idle");
            }
            removeExpired(node);
        }
        Workload.mustSucceed(ask(node, new Request(limit, limit, ""), false));
    }

    @Override
    public void check() {
        List<QuotaCall> calls = asked.stream()
                .flatMap(each -> Span.of(world, each.call()).stream().map(span -> callOf(each, span)))
                .toList();
        List<QuotaModel.Removal> removals = world.writesOf(KEY).stream()
                .filter(Write::removes)
                .map(write -> new QuotaModel.Removal(
                        write.tick(), write.fastestClock().toEpochMilli()))
                .toList();
        new QuotaModel(refill(), retention.toMillis(), calls, removals).check();
        world.reachedIf(removals.size() > 1, RarePath.IDLE_QUOTA_GOES_BETWEEN_CALLS);
        world.reachedIf(cleansUp && !removals.isEmpty(), RarePath.IDLE_QUOTA_CLEANED_UP);
        notePaths(calls);
    }

    private QuotaCall callOf(Asked asked, Span span) {
        var call = new QuotaCall(asked.request(), span, asked.reply().get());
        if (!call.refused() || call.keyed()) {
            return call;
        }
        TracedCall traced = asked.call();
        world.reachedIf(traced.ended.nanos() == traced.began.nanos(), RarePath.QUOTA_REFUSES_FROM_MEMORY);
        long from = world.tickAt(traced.began.nanos() - OLDEST_REFUSAL);
        return new QuotaCall(call.request(), new Span(from, span.to(), span.slowest(), span.fastest()), call.reply());
    }

    private void notePaths(List<QuotaCall> calls) {
        Refill refill = refill();
        for (QuotaCall before : calls) {
            long free = refill.freeBy(before.span().fastest());
            for (QuotaCall call : calls) {
                if (before.span().to() > call.span().from() || !call.allowed()) {
                    continue;
                }
                boolean sameKey = call.keyed()
                        && call.request().key().equals(before.request().key());
                boolean later = before.allowed() && call.span().slowest() >= free;
                boolean otherLimit = before.allowed()
                        && call.request().limit() != before.request().limit();
                world.reachedIf(sameKey && before.refused(), RarePath.REFUSED_KEY_ALLOWED_LATER);
                world.reachedIf(sameKey && later && kind != Kind.BUCKET, RarePath.KEY_REPEATED_IN_LATER_WINDOW);
                world.reachedIf(later && kind == Kind.CALENDAR, RarePath.GRANT_AFTER_MIDNIGHT);
                world.reachedIf(
                        otherLimit && !later,
                        kind == Kind.BUCKET ? RarePath.BUCKET_CHANGES_RATE : RarePath.LIMIT_CHANGES_IN_MID_WINDOW);
            }
        }
    }
}
