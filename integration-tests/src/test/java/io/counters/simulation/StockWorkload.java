package io.counters.simulation;

import static io.counters.HoldState.CONFIRMED;
import static io.counters.HoldState.HELD;
import static io.counters.HoldState.LAPSED;
import static io.counters.HoldState.NOT_FOUND;
import static io.counters.HoldState.REFUSED;
import static io.counters.HoldState.RELEASED;

import io.counters.Hold;
import io.counters.Stock;
import io.counters.StockLevel;
import io.counters.StockOptions;
import io.counters.StoreUnavailableException;
import io.counters.simulation.StockCall.Added;
import io.counters.simulation.StockCall.InForce;
import io.counters.simulation.StockCall.Level;
import io.counters.simulation.StockCall.Method;
import io.counters.simulation.StockCall.Mismatch;
import io.counters.simulation.StockCall.Reply;
import io.counters.simulation.StockCall.Request;
import io.counters.simulation.StockCall.UsedAnew;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Any client makes any call on the few latest ids of one stock, and on an old one now and then. */
final class StockWorkload extends TimedWorkload {
    private record Asked(Request request, Node.Answer<Reply> answer) {}

    private record Lapsed(String id, long amount, long at) {}

    private static final String NAME = "stock";
    private static final Request LEVEL = new Request(Method.LEVEL, "", 0, 0);
    private static final List<Long> ADDS = List.of(2L, -1L, 1L, -3L, 3L);
    private static final int STEPS_PER_ID = 6;
    private static final int LONGEST_MILLIS = 1_800_000;

    private final StockOptions options;
    private final List<Asked> asked = new ArrayList<>();
    /** No more than one hold may have. */
    private int extensionsLeft = 8;

    /** The search takes no more than 63 calls. */
    private int sequelsLeft = 8;

    private Optional<Lapsed> lapsed = Optional.empty();
    private int steps;
    private long lastLapse;

    StockWorkload(World world) {
        super(world);
        options = StockOptions.defaults()
                .withInitialAmount(dice.between(2, 8))
                .withKeyRetention(drawRetention(StockOptions.defaults().keyRetention()));
    }

    @Override
    public void step(Node node) {
        int latest = steps++ / STEPS_PER_ID;
        int index = dice.between(dice.oneIn(5) ? 0 : Math.max(0, latest - 1), latest);
        String id = "id-" + index;
        long millis = dice.oneIn(8) ? dice.between(1, LONGEST_MILLIS) : dice.between(1, 300);
        if (dice.oneIn(6)) {
            leap();
        }
        if (lapsed.filter(hold -> hold.at() > node.now().toEpochMilli()).isPresent() && sequelsLeft-- > 0) {
            confirmLate(node, lapsed.orElseThrow());
        }
        switch (dice.between(0, 19)) {
            case 0, 1, 2, 3, 4, 5, 6 -> {
                ask(node, new Request(Method.HOLD, id, 1 + index % 3 + (dice.oneIn(16) ? 1 : 0), millis));
                if (dice.oneIn(4) && !world.openNodes().isEmpty() && sequelsLeft-- > 0) {
                    // The payment's callback, which any client may get.
                    ask(dice.among(world.openNodes()), new Request(Method.CONFIRM, id, 0, 0));
                }
            }
            case 7, 8, 9 -> ask(node, new Request(Method.CONFIRM, id, 0, 0));
            case 10, 11 -> ask(node, new Request(Method.RELEASE, id, 0, 0));
            case 12, 13 -> {
                if (extensionsLeft-- > 0) {
                    ask(node, new Request(Method.EXTEND, id, 0, millis));
                }
            }
            case 14 -> ask(node, new Request(Method.LOOK_UP, id, 0, 0));
            // A key may be the same text as an id.
            case 15, 16 -> ask(node, new Request(Method.ADD, id, dice.oneIn(8) ? 4 : ADDS.get(index % ADDS.size()), 0));
            case 17 -> removeExpired(node);
            default -> ask(node, LEVEL);
        }
    }

    /** To about the time at which a hold lapses or is forgotten, or just a little. */
    private void leap() {
        long target = lastLapse + (dice.oneIn(3) ? options.keyRetention().toMillis() : 0) + dice.between(-60, 10);
        world.leapTo(Math.max(target, world.now().toEpochMilli() + dice.between(0, 50)));
    }

    /** By this client's clock a lapsed hold has time left. It makes another that ends as soon, and confirms the first. */
    private void confirmLate(Node node, Lapsed hold) {
        lapsed = Optional.empty();
        long millis = Math.max(1, hold.at() - node.now().toEpochMilli() - Link.PATIENCE_MILLIS);
        ask(node, new Request(Method.HOLD, "beside-" + hold.id(), hold.amount(), Math.min(millis, LONGEST_MILLIS)));
        ask(node, new Request(Method.CONFIRM, hold.id(), 0, 0));
    }

    private TracedCall ask(Node node, Request request) {
        Node.Answer<Reply> answer =
                node.ask(request.toString(), () -> send(node.counters.stock(NAME, options), request));
        asked.add(new Asked(request, answer));
        if (answer.value().orElse(null) instanceof InForce hold
                && hold.lapsesAt().isPresent()) {
            lastLapse = hold.lapsesAt().getAsLong();
            if (hold.state() == LAPSED) {
                lapsed = Optional.of(new Lapsed(request.id(), hold.amount(), lastLapse));
            }
        }
        return answer.call();
    }

    private Reply send(Stock stock, Request request) {
        String id = request.id();
        Duration time = Duration.ofMillis(request.millis());
        try {
            return switch (request.method()) {
                case LEVEL -> replyOf(stock.level());
                case ADD -> new Added(stock.add(request.amount(), id));
                case HOLD -> replyOf(stock.hold(id, request.amount(), time));
                case CONFIRM -> replyOf(stock.confirm(id));
                case RELEASE -> replyOf(stock.release(id));
                case EXTEND -> replyOf(stock.extend(id, time));
                case LOOK_UP -> replyOf(stock.lookUp(id));
            };
        } catch (IllegalArgumentException e) {
            return new Mismatch();
        } catch (StoreUnavailableException e) {
            if (!String.valueOf(e.getMessage()).contains("used anew")) {
                throw e;
            }
            world.reached(RarePath.SLOW_CLOCK_MEETS_ID_USED_ANEW);
            return new UsedAnew();
        }
    }

    private static Reply replyOf(StockLevel level) {
        return new Level(level.available(), level.held(), level.confirmed(), millisOf(level.nextLapseAt()));
    }

    private static Reply replyOf(Hold hold) {
        return new InForce(hold.state(), hold.amount(), millisOf(hold.lapsesAt()));
    }

    private static OptionalLong millisOf(Optional<Instant> time) {
        return time.stream().mapToLong(Instant::toEpochMilli).findFirst();
    }

    /** Each id is looked up. Then all holds are overdue, so that what is not sold must be available. */
    @Override
    void finishOnce(Node node) {
        Workload.mustSucceed(ask(node, LEVEL));
        for (int index = 0; index * STEPS_PER_ID < steps; index++) {
            Workload.mustSucceed(ask(node, new Request(Method.LOOK_UP, "id-" + index, 0, 0)));
        }
        world.leapTo(world.fastestClock().plus(Duration.ofHours(2)).toEpochMilli());
        Workload.mustSucceed(ask(node, LEVEL));
    }

    @Override
    public void check() {
        List<StockCall> calls = asked.stream()
                .flatMap(each -> Span.of(world, each.answer().call()).stream()
                        .map(span -> new StockCall(
                                each.request(), span, each.answer().value())))
                .toList();
        new StockOrder(calls)
                .check(StockModel.of(
                        options.initialAmount(), options.keyRetention().toMillis()));
        calls.forEach(call -> notePaths(call, calls));
        world.reachedIf(
                !world.server(World.EAST).marksReclaimed.isEmpty(),
                cleansUp ? RarePath.HOLD_OR_KEY_CLEANED_UP : RarePath.HOLD_OR_KEY_SWEPT);
    }

    private void notePaths(StockCall call, List<StockCall> calls) {
        world.reachedIf(call.is(Method.CONFIRM) && call.gave(LAPSED), RarePath.CONFIRM_AFTER_LAPSE);
        world.reachedIf(
                call.gave(LAPSED) && lapseOf(call) > call.span().slowest() + Node.TIMEOUT.toMillis(),
                RarePath.SLOW_CLOCK_TOLD_OF_LAPSE);
        world.reachedIf(call.reply().equals(Optional.of(new Added(false))), RarePath.WRITE_OFF_REFUSED);
        world.reachedIf(call.reply().equals(Optional.of(new Mismatch())), RarePath.ID_REUSED_WITH_OTHER_AMOUNT);
        for (StockCall before : calls) {
            if (before.span().to() < call.span().from()
                    && before.request().id().equals(call.request().id())) {
                notePaths(before, call);
            }
        }
    }

    private void notePaths(StockCall before, StockCall call) {
        boolean releasedEarly =
                before.gave(RELEASED) && before.inForce().orElseThrow().amount() == 0;
        world.reachedIf(releasedEarly && call.is(Method.HOLD) && call.gave(RELEASED), RarePath.HOLD_AFTER_ITS_RELEASE);
        world.reachedIf(
                before.is(Method.CONFIRM) && before.gave(NOT_FOUND) && call.gave(CONFIRMED),
                RarePath.CONFIRM_BEFORE_ITS_HOLD);
        world.reachedIf(before.gave(REFUSED) && call.gave(HELD), RarePath.REFUSED_ID_HELD_LATER);
        world.reachedIf(
                before.gave(HELD) && call.is(Method.EXTEND) && lapseOf(call) > lapseOf(before), RarePath.HOLD_EXTENDED);
        world.reachedIf(before.gave(CONFIRMED) && call.gave(HELD), RarePath.FORGOTTEN_ID_HELD_AGAIN);
        world.reachedIf(
                before.gave(HELD) && call.gave(CONFIRMED) && call.span().slowest() > lapseOf(before),
                RarePath.CONFIRMED_HOLD_OUTLASTS_ITS_TIME);
    }

    private static long lapseOf(StockCall call) {
        return call.inForce().map(hold -> hold.lapsesAt().orElse(0)).orElse(0L);
    }
}
