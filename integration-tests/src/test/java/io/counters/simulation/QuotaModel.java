package io.counters.simulation;

import static io.counters.simulation.CallRules.require;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.counters.simulation.QuotaCall.Reply;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * What a quota promises. The amount in use lies between what is left of the charges that were certainly made, by the
 * fastest clock, and of those that may have been, by the caller's. Each reply must fit these bounds.
 */
final class QuotaModel {
    /** @param fastestClock in epoch milliseconds */
    record Removal(long tick, long fastestClock) {}

    /** @param limit the highest under which it may have been made */
    private record Charge(long amount, long limit, Span span) {}

    private final Refill refill;
    private final long retention;
    private final List<QuotaCall> calls;
    private final List<Removal> removals;
    private final List<Charge> certain = new ArrayList<>();
    private final List<Charge> possible = new ArrayList<>();

    QuotaModel(Refill refill, long retention, List<QuotaCall> calls, List<Removal> removals) {
        this.refill = refill;
        this.retention = retention;
        this.calls = calls;
        this.removals = removals;
        calls.stream()
                .filter(QuotaCall::mayTake)
                .collect(groupingBy(call -> call.request().key(), TreeMap::new, toList()))
                .forEach((key, alike) -> {
                    if (key.isEmpty()) {
                        alike.forEach(call -> charge(List.of(call)));
                    } else {
                        charge(alike);
                    }
                });
    }

    /** The calls of one key make one charge between them. Each that comes past its retention may make another. */
    private void charge(List<QuotaCall> alike) {
        QuotaCall first = alike.stream()
                .filter(QuotaCall::allowed)
                .min(Comparator.comparingLong(call -> call.span().to()))
                .orElseGet(() -> alike.stream()
                        .max(Comparator.comparingLong(call -> call.span().to()))
                        .orElseThrow());
        List<QuotaCall> rivals = alike.stream()
                .filter(call -> call.span().from() < first.span().to())
                .toList();
        var span = new Span(
                rivals.stream().mapToLong(call -> call.span().from()).min().orElseThrow(),
                first.span().to(),
                rivals.stream().mapToLong(call -> call.span().slowest()).min().orElseThrow(),
                first.span().fastest());
        long limit =
                rivals.stream().mapToLong(call -> call.request().limit()).max().orElseThrow();
        var charge = new Charge(first.request().amount(), limit, span);
        possible.add(charge);
        if (first.allowed()) {
            certain.add(charge);
        }
        for (QuotaCall call : alike) {
            if (alike.size() > 1 && call.span().fastest() >= span.slowest() + retention) {
                possible.add(new Charge(charge.amount(), call.request().limit(), call.span()));
            }
        }
    }

    void check() {
        certain.forEach(this::checkLimit);
        for (QuotaCall call : calls) {
            call.reply().ifPresent(reply -> checkRemaining(call, reply));
            if (call.refused()) {
                checkRefusal(call, call.reply().orElseThrow());
            }
        }
        removals.forEach(this::checkIdle);
    }

    /** The last to be made of the charges so far had to fit with all the others. */
    private void checkLimit(Charge charge) {
        Span span = charge.span();
        long limit = certain.stream()
                .filter(other -> span.from() < other.span().to() && other.span().to() <= span.to())
                .mapToLong(Charge::limit)
                .max()
                .orElseThrow();
        double used = leastInUse(span.to(), span.to(), span.fastest());
        require(used <= limit, "A quota was exceeded, with " + used + " in use after", charge);
    }

    private void checkRemaining(QuotaCall call, Reply reply) {
        Span span = call.span();
        long limit = call.request().limit();
        long least = (long) Math.max(0, limit - mostInUse(span, span.slowest()));
        long most = (long) Math.max(0, limit - leastInUse(span.from(), span.to(), span.fastest()));
        require(reply.remaining() >= least, "A quota charged too much, since at least " + least + " remain in", call);
        require(reply.remaining() <= most, "A quota charged too little, since at most " + most + " remain in", call);
        require(call.refused() || reply.retryAfter().isEmpty(), "A quota said when to retry a grant", call);
    }

    private void checkRefusal(QuotaCall call, Reply reply) {
        Span span = call.span();
        long spare = call.request().limit() - call.request().amount();
        require(!isRepeat(call), "A quota refused a key that it had allowed", call);
        require(reply.retryAfter().isEmpty() == (spare < 0), "A quota is wrong on whether a retry can succeed", call);
        if (spare < 0) {
            return;
        }
        long wait = reply.retryAfter().getAsLong();
        require(wait > 0 && mostInUse(span, span.slowest()) > spare, "A quota refused without a reason", call);
        require(mostInUse(span, span.slowest() + wait - 1) > spare, "A quota asked for too long a wait", call);
        require(
                leastInUse(span.from(), span.to(), span.fastest() + wait) <= spare,
                "A quota asked for too short a wait",
                call);
    }

    private boolean isRepeat(QuotaCall call) {
        return call.keyed()
                && isRemembered(
                        call.request().key(), call.span().from(), call.span().fastest());
    }

    /** Returns whether a key that was allowed before this tick must be known at this time. */
    private boolean isRemembered(String key, long tick, long time) {
        List<QuotaCall> alike = calls.stream()
                .filter(call -> call.mayTake() && call.request().key().equals(key))
                .toList();
        return alike.stream().anyMatch(call -> call.allowed() && call.span().to() < tick)
                && alike.stream().allMatch(call -> time < call.span().slowest() + retention);
    }

    private void checkIdle(Removal removal) {
        boolean keepsKey = calls.stream()
                .anyMatch(call ->
                        call.keyed() && isRemembered(call.request().key(), removal.tick(), removal.fastestClock()));
        require(
                !keepsKey && leastInUse(removal.tick(), removal.tick(), removal.fastestClock()) <= 0,
                "A quota disappeared while it was in use",
                removal);
    }

    /**
     * Counts the charges that were made by one tick, since the last removal before another. The quota's time never goes
     * back, so a charge that follows another is no older, whatever its caller's clock shows.
     */
    private double leastInUse(long madeBy, long removedBefore, long time) {
        long removed = removals.stream()
                .mapToLong(Removal::tick)
                .filter(tick -> tick < removedBefore)
                .max()
                .orElse(0);
        List<Charge> made = certain.stream()
                .filter(charge ->
                        charge.span().from() > removed && charge.span().to() <= madeBy)
                .toList();
        double least = 0;
        for (Charge charge : made) {
            Span oldest = charge.span();
            long amount = sum(made, span -> span.slowest() >= oldest.slowest() || span.from() > oldest.to());
            least = Math.max(least, refill.leastLeft(amount, oldest.slowest(), time));
        }
        return least;
    }

    /** Any of the charges that had begun may be the first since the quota was last unused. */
    private double mostInUse(Span call, long time) {
        List<Charge> begun = possible.stream()
                .filter(charge -> charge.span().from() < call.to())
                .toList();
        double most = 0;
        for (Charge charge : begun) {
            Span oldest = charge.span();
            long amount = sum(begun, span -> span.to() > oldest.from());
            most = Math.max(most, refill.mostLeft(amount, oldest.fastest(), time));
        }
        return most;
    }

    private static long sum(List<Charge> charges, Predicate<Span> wanted) {
        long sum = 0;
        for (Charge charge : charges) {
            sum += wanted.test(charge.span()) ? charge.amount() : 0;
        }
        return sum;
    }
}
