package io.counters.simulation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.counters.AtomicLongOptions;
import io.counters.ConnectionState;
import io.counters.Counters;
import io.counters.DistributedAtomicLong;
import io.counters.core.store.Keys;
import io.counters.history.Action;
import io.counters.history.Ending;
import io.counters.history.Invocation;
import io.counters.history.Operation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Bursts of calls over many atomic longs, through views with other timeouts. In some runs the only fault is trouble on
 * one name, and then no call on another may fail.
 */
final class ManyNamesWorkload implements Workload {
    private static final String TROUBLED = "n0";
    private static final List<Long> DELTAS = List.of(1L, 1L, -1L, 2L);
    private static final List<Duration> TIMEOUTS =
            List.of(Node.TIMEOUT, Node.TIMEOUT, Node.TIMEOUT.dividedBy(5), Node.TIMEOUT.multipliedBy(2));
    private static final List<Troubles.Kind> TROUBLES =
            List.of(Troubles.Kind.LOCKED, Troubles.Kind.OUT_OF_REACH, Troubles.Kind.DAMAGED);
    private static final AtomicLongOptions BOUNDS =
            AtomicLongOptions.defaults().withMinValue(0).withMaxValue(3);
    private static final long PROBE_INTERVAL = MILLISECONDS.toNanos(1_000);

    private final World world;
    private final Dice dice;
    private final List<String> names;
    private final Troubles.Kind trouble;
    private final List<TracedCall> spared = new ArrayList<>();

    ManyNamesWorkload(World world) {
        this.world = world;
        dice = world.dice;
        names = IntStream.range(0, dice.between(4, 12)).mapToObj(i -> "n" + i).toList();
        trouble = dice.oneIn(3) ? dice.among(TROUBLES) : Troubles.Kind.NONE;
        world.clientsFailFast = dice.oneIn(3);
        if (trouble != Troubles.Kind.NONE) {
            dice.stopFaults();
        }
    }

    @Override
    public int steps() {
        return 24;
    }

    @Override
    public void step(Node node) {
        if (trouble != Troubles.Kind.NONE) {
            world.troubles.begin(
                    World.KEYS.of(Keys.Kind.LONG, TROUBLED), trouble, MILLISECONDS.toNanos(Run.LONGEST_OUTAGE_MILLIS));
        } else if (world.clientsFailFast && dice.strikes(Fault.CLIENT_CUT_OFF)) {
            node.link.cutOff(MILLISECONDS.toNanos(Run.LONGEST_OUTAGE_MILLIS));
        }
        for (int burst = dice.between(0, 6); burst > 0 && node.isOpen(); burst--) {
            add(node, dice.among(names), false);
        }
        if (!node.isOpen()) {
            return;
        }
        if (dice.oneIn(3)) {
            int from = dice.between(0, names.size() - 2);
            read(node, names.subList(from, dice.between(from + 2, names.size())), dice.among(TIMEOUTS));
        } else {
            add(node, dice.among(names), true);
        }
    }

    private void add(Node node, String name, boolean blocking) {
        AtomicLongOptions options = names.indexOf(name) % 3 == 1 ? BOUNDS : AtomicLongOptions.defaults();
        int index = dice.between(0, DELTAS.size() - 1);
        long delta = DELTAS.get(index);
        String key = dice.oneIn(3) ? "key-" + index : "";
        Invocation add = Invocation.of(Action.ADD, name, delta)
                .withGuard(delta < 0 ? options.minValue() : options.maxValue())
                .withKey(key);
        through(node, dice.among(TIMEOUTS), List.of(name), view -> {
            DistributedAtomicLong counter = view.atomicLong(name, options);
            return blocking
                    ? node.call(add, () -> key.isEmpty() ? counter.tryAdd(delta) : counter.tryAdd(delta, key))
                    : node.start(
                            add,
                            () -> key.isEmpty() ? counter.addAsync(delta) : counter.addAsync(delta, key),
                            Long::longValue);
        });
    }

    /** In the history, it is a read of each name. */
    private TracedCall read(Node node, List<String> wanted, Duration timeout) {
        Map<String, Long> values = new HashMap<>();
        TracedCall call = through(
                node,
                timeout,
                wanted,
                view -> node.call(Invocation.of(Action.GET, wanted.get(0)), () -> {
                    values.putAll(view.values(wanted));
                    return OptionalLong.of(values.getOrDefault(wanted.get(0), 0L));
                }));
        for (String name : wanted.subList(1, wanted.size())) {
            world.happened(new Operation(
                    Invocation.of(Action.GET, name),
                    call.began.tick(),
                    call.endTick(),
                    call.ending,
                    values.getOrDefault(name, 0L)));
        }
        return call;
    }

    private TracedCall through(Node node, Duration timeout, List<String> used, Function<Counters, TracedCall> body) {
        boolean down = node.counters.connectionState() == ConnectionState.DISCONNECTED;
        boolean probeFailed = node.link.probeFailed();
        TracedCall call = body.apply(timeout.equals(Node.TIMEOUT) ? node.counters : node.counters.withTimeout(timeout));
        call.timeout = timeout;
        call.mayFailFast = down && world.clientsFailFast;
        call.mustFailFast = call.mayFailFast && probeFailed;
        if (trouble != Troubles.Kind.NONE && !used.contains(TROUBLED) && timeout.compareTo(Node.TIMEOUT) >= 0) {
            spared.add(call);
        }
        return call;
    }

    @Override
    public void finish(Node node) {
        if (world.clientsFailFast) {
            world.timeline.sleep(PROBE_INTERVAL);
        }
        Workload.mustSucceed(read(node, names, Node.TIMEOUT));
    }

    @Override
    public void check() {
        for (TracedCall call : spared) {
            CallRules.require(
                    call.ok() || call.ending == Ending.REFUSED, "Trouble on one name failed a call on another", call);
        }
        world.reachedIf(
                !spared.isEmpty() && world.callsOn(TROUBLED).stream().anyMatch(call -> call.ending == Ending.FAILED),
                RarePath.ONE_NAME_FAILS_ALONE);
    }
}
