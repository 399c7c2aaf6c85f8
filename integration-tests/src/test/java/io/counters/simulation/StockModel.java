package io.counters.simulation;

import static io.counters.HoldState.CONFIRMED;
import static io.counters.HoldState.HELD;
import static io.counters.HoldState.LAPSED;
import static io.counters.HoldState.NOT_FOUND;
import static io.counters.HoldState.REFUSED;
import static io.counters.HoldState.RELEASED;

import io.counters.HoldState;
import io.counters.simulation.StockCall.Added;
import io.counters.simulation.StockCall.InForce;
import io.counters.simulation.StockCall.Level;
import io.counters.simulation.StockCall.Method;
import io.counters.simulation.StockCall.Mismatch;
import io.counters.simulation.StockCall.Request;
import io.counters.simulation.StockCall.UsedAnew;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a stock promises, one call at a time. Immutable. Time leaves it two choices: a hold may lapse once the fastest
 * clock has reached its time, and a call may overlook an id or key once that clock has passed its retention.
 *
 * @param holds by id; one whose id has been used again is kept under that id with a prime
 */
record StockModel(long retention, long putIn, Map<String, Booking> holds, Map<String, Key> keys) {
    /**
     * @param amount zero for a release that has not met its hold
     * @param lapsesFrom with {@code lapsesBy}, bounds the time of its lapse; they meet once a caller has been told it
     */
    record Booking(HoldState state, long amount, long lapsesFrom, long lapsesBy, long keptUntil) {
        Booking as(HoldState next) {
            return new Booking(next, amount, lapsesFrom, lapsesBy, keptUntil);
        }

        boolean isOverdue(Span span) {
            return state == HELD && lapsesBy <= span.slowest();
        }
    }

    record Key(long amount, long keptUntil) {}

    private static final String EARLIER = "'";

    static StockModel of(long initialAmount, long retention) {
        return new StockModel(retention, initialAmount, Map.of(), Map.of());
    }

    /**
     * Returns what the stock can be after this call: nothing, if its reply cannot be right. A lapse can always be put
     * off until a call needs it, so none is tried before.
     */
    List<StockModel> after(StockCall call) {
        List<StockModel> next = new ArrayList<>(after(call, false));
        if (mayOverlook(call)) {
            next.addAll(after(call, true));
        }
        // A slow clock may still go by what an id or key meant before a faster one used it anew.
        for (StockCall stale = earlier(call); call.reply().isPresent() && knows(stale); stale = earlier(stale)) {
            next.addAll(after(stale, false));
        }
        return next;
    }

    private List<StockModel> after(StockCall call, boolean overlooked) {
        return step(call, overlooked).map(List::of).orElseGet(() -> afterFewestLapses(call, overlooked));
    }

    private static StockCall earlier(StockCall call) {
        Request request = call.request();
        return new StockCall(
                new Request(request.method(), request.id() + EARLIER, request.amount(), request.millis()),
                call.span(),
                call.reply());
    }

    private boolean knows(StockCall call) {
        return (call.is(Method.ADD) ? keys : holds).containsKey(call.request().id());
    }

    private List<StockModel> afterFewestLapses(StockCall call, boolean overlooked) {
        List<StockModel> choices = lapses(call.span());
        Map<Integer, StockModel> fitting = new TreeMap<>();
        for (int i = 1; i < choices.size(); i++) {
            int choice = i;
            if (fitting.keySet().stream().noneMatch(fewer -> (fewer & choice) == fewer)) {
                choices.get(choice).step(call, overlooked).ifPresent(next -> fitting.put(choice, next));
            }
        }
        return List.copyOf(fitting.values());
    }

    /** Returns whether a call that looks like a repeat could instead be the first of an id or key that is used anew. */
    boolean mayBeginAnew(StockCall call) {
        boolean writes = call.gave(HELD) || call.gave(CONFIRMED) || call.gave(RELEASED) || call.mayGet(new Added(true));
        return writes && !call.request().onlyReads() && (mayOverlook(call) || knows(earlier(call)));
    }

    private boolean mayOverlook(StockCall call) {
        String id = call.request().id();
        Optional<Long> keptUntil = call.is(Method.ADD)
                ? Optional.ofNullable(keys.get(id)).map(Key::keptUntil)
                : Optional.ofNullable(holds.get(id)).map(Booking::keptUntil);
        return keptUntil.filter(time -> time <= call.span().fastest()).isPresent();
    }

    /** Returns the stock after each choice among the holds that may lapse. A choice's index has a bit for each. */
    private List<StockModel> lapses(Span span) {
        List<StockModel> choices = new ArrayList<>(List.of(this));
        holds.forEach((id, hold) -> {
            if (hold.state() == HELD && hold.lapsesFrom() <= span.fastest()) {
                List.copyOf(choices).forEach(choice -> choices.add(choice.with(id, hold.as(LAPSED))));
            }
        });
        return choices;
    }

    /** A call of unknown outcome that changes nothing might as well not have arrived. */
    private Optional<StockModel> step(StockCall call, boolean overlooked) {
        String id = call.request().id();
        Optional<StockModel> next;
        if (call.is(Method.LEVEL)) {
            next = onlyIf(shows((Level) call.reply().orElseThrow(), call.span()));
        } else if (call.is(Method.ADD)) {
            next = add(call, overlooked);
        } else {
            next = overlooked || !knows(call) ? onUnknownId(call) : onKnownId(call, holds.get(id));
        }
        return next.filter(stock -> call.reply().isPresent() || !stock.equals(this));
    }

    private boolean shows(Level level, Span span) {
        List<Booking> held = bookings().filter(hold -> hold.state() == HELD).toList();
        long next = level.nextLapseAt().orElse(Long.MAX_VALUE);
        return level.available() == available()
                && level.held() == sum(hold -> hold.state() == HELD)
                && level.confirmed() == sum(hold -> hold.state() == CONFIRMED)
                && held.stream().noneMatch(hold -> hold.isOverdue(span) || next > hold.lapsesBy())
                && level.nextLapseAt().isPresent() == held.stream().anyMatch(hold -> hold.lapsesFrom() <= next);
    }

    private Optional<StockModel> add(StockCall call, boolean overlooked) {
        Request add = call.request();
        if (knows(call) && !overlooked) {
            return onlyIf(call.mayGet(keys.get(add.id()).amount() == add.amount() ? new Added(true) : new Mismatch()));
        }
        if (-add.amount() > available()) {
            return onlyIf(call.mayGet(new Added(false)) && lacks(-add.amount(), call.span()));
        }
        var key = new Key(add.amount(), call.span().slowest() + retention);
        return new StockModel(retention, putIn + add.amount(), holds, put(setAside(keys, add.id()), add.id(), key))
                .onlyIf(call.mayGet(new Added(true)));
    }

    private Optional<StockModel> onUnknownId(StockCall call) {
        long amount = call.request().amount();
        if (call.is(Method.RELEASE)) {
            return begin(call, new Booking(RELEASED, 0, 0, 0, call.span().slowest() + retention));
        } else if (!call.is(Method.HOLD)) {
            return onlyIf(call.mayGet(new InForce(NOT_FOUND, 0, OptionalLong.empty())));
        } else if (amount > available()) {
            return onlyIf(
                    call.mayGet(new InForce(REFUSED, amount, OptionalLong.empty())) && lacks(amount, call.span()));
        }
        return begin(call, prolonged(new Booking(HELD, amount, 0, 0, 0), call));
    }

    /** An earlier hold of this id keeps its amount. */
    private Optional<StockModel> begin(StockCall call, Booking hold) {
        return new StockModel(retention, putIn, setAside(holds, call.request().id()), keys).tell(call, hold);
    }

    private static <T> Map<String, T> setAside(Map<String, T> map, String id) {
        return map.containsKey(id) ? put(setAside(map, id + EARLIER), id + EARLIER, map.get(id)) : map;
    }

    private Optional<StockModel> onKnownId(StockCall call, Booking hold) {
        long amount = call.request().amount();
        boolean usedAnew = knows(earlier(call));
        if (call.is(Method.HOLD) && hold.amount() == 0) {
            // A slow clock that still sees an earlier hold of the id does not record this one.
            // It takes nothing either way.
            return tell(call, prolonged(new Booking(RELEASED, amount, 0, 0, hold.keptUntil()), call))
                    .or(() -> usedAnew ? tell(call, hold) : Optional.empty());
        } else if (call.is(Method.HOLD) && hold.amount() != amount) {
            return onlyIf(call.mayGet(new Mismatch()));
        } else if (call.reply().equals(Optional.of(new UsedAnew()))) {
            return onlyIf(hold.state() == HELD && usedAnew);
        } else if (hold.isOverdue(call.span())) {
            return Optional.empty();
        } else if (hold.state() != HELD) {
            return tell(call, hold);
        }
        return tell(
                call,
                switch (call.request().method()) {
                    case CONFIRM -> hold.as(CONFIRMED);
                    case RELEASE -> hold.as(RELEASED);
                    case EXTEND -> prolonged(hold, call);
                    default -> hold;
                });
    }

    private Booking prolonged(Booking hold, StockCall call) {
        long millis = call.request().millis();
        long from = call.span().slowest() + millis;
        long by = call.span().fastest() + millis + Math.max(millis / 16, 100);
        return new Booking(
                hold.state(),
                hold.amount(),
                Math.max(hold.lapsesFrom(), from),
                Math.max(hold.lapsesBy(), by),
                Math.max(hold.keptUntil(), from + retention));
    }

    /** Puts the hold in force, if that is what the caller was told. */
    private Optional<StockModel> tell(StockCall call, Booking hold) {
        String id = call.request().id();
        if (call.reply().isEmpty() || (hold.state() != HELD && hold.state() != LAPSED)) {
            return with(id, hold).onlyIf(call.mayGet(new InForce(hold.state(), hold.amount(), OptionalLong.empty())));
        }
        long at = call.inForce().map(told -> told.lapsesAt().orElse(0)).orElse(0L);
        boolean inTime = hold.lapsesFrom() <= at && at <= hold.lapsesBy();
        boolean early = hold.state() == LAPSED && at > call.span().fastest();
        return with(id, new Booking(hold.state(), hold.amount(), at, at, hold.keptUntil()))
                .onlyIf(inTime && !early && call.mayGet(new InForce(hold.state(), hold.amount(), OptionalLong.of(at))));
    }

    /** A hold that is overdue is no reason to refuse. */
    private boolean lacks(long amount, Span span) {
        return amount > available() + sum(hold -> hold.isOverdue(span));
    }

    private long available() {
        return putIn - sum(hold -> hold.state() == HELD || hold.state() == CONFIRMED);
    }

    private long sum(Predicate<Booking> wanted) {
        return bookings().filter(wanted).mapToLong(Booking::amount).sum();
    }

    private Stream<Booking> bookings() {
        return holds.values().stream();
    }

    private Optional<StockModel> onlyIf(boolean fits) {
        return fits ? Optional.of(this) : Optional.empty();
    }

    private StockModel with(String id, Booking hold) {
        return hold.equals(holds.get(id)) ? this : new StockModel(retention, putIn, put(holds, id, hold), keys);
    }

    private static <T> Map<String, T> put(Map<String, T> map, String name, T value) {
        Map<String, T> copy = new TreeMap<>(map);
        copy.put(name, value);
        return Collections.unmodifiableMap(copy);
    }
}
