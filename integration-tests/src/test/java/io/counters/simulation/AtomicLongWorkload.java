package io.counters.simulation;

import io.counters.AddResult;
import io.counters.AtomicLongOptions;
import io.counters.DistributedAtomicLong;
import io.counters.RecordedAdd;
import io.counters.core.store.Keys;
import io.counters.history.Action;
import io.counters.history.Ending;
import io.counters.history.Invocation;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Adds, sets, comparisons and sweeps. The counter has either idempotency keys or an expiry, which forgets keys. */
final class AtomicLongWorkload implements CounterWorkload {
    private static final String NAME = "long";
    private static final List<Long> DELTAS = List.of(1L, 1L, -1L, 2L);

    private final World world;
    private final Dice dice;
    private final boolean mortal;
    private final boolean deleted;
    private final AtomicLongOptions options;
    private final KeyRules keys;
    private long lastSeen;

    AtomicLongWorkload(World world) {
        this.world = world;
        dice = world.dice;
        keys = new KeyRules(world, NAME);
        mortal = dice.oneIn(3);
        deleted = mortal && dice.oneIn(2);
        AtomicLongOptions bounds = dice.oneIn(2)
                ? AtomicLongOptions.defaults().withMinValue(0).withMaxValue(4)
                : AtomicLongOptions.defaults();
        options = mortal ? bounds.withExpireAfterCreate(Duration.ofMillis(dice.between(30, 300))) : bounds;
    }

    @Override
    public void step(Node node) {
        DistributedAtomicLong counter = node.counters.atomicLong(NAME, options);
        long delta = dice.among(DELTAS);
        long value = dice.oneIn(4) ? options.maxValue() - 1 : dice.between(0, 3);
        switch (dice.between(0, 12)) {
            case 0, 1 -> read(node);
            case 2, 3 -> node.call(add(delta), () -> seen(counter.add(delta)));
            case 4 -> node.call(add(delta), () -> counter.tryAdd(delta));
            case 5, 6 -> node.start(add(delta), () -> counter.addAsync(delta), Long::longValue);
            case 7 -> {
                long expected = lastSeen;
                node.call(
                        Invocation.of(Action.COMPARE_AND_SET, NAME, value).withGuard(expected),
                        () -> counter.compareAndSet(expected, value) ? OptionalLong.of(0) : OptionalLong.empty());
            }
            case 8 ->
                node.call(
                        Invocation.of(Action.GET_AND_SET, NAME, value),
                        () -> OptionalLong.of(counter.getAndSet(value)));
            case 9 -> node.sweep();
            default -> {
                if (!mortal) {
                    addKeyed(node, counter);
                } else if (deleted && dice.oneIn(2)) {
                    node.attempt("delete", () -> node.counters.admin().deleteAtomicLong(NAME));
                } else {
                    read(node);
                }
            }
        }
    }

    private void addKeyed(Node node, DistributedAtomicLong counter) {
        int index = dice.between(0, 5);
        long delta = DELTAS.get(index % DELTAS.size());
        String key = "key-" + index;
        Invocation add = add(delta).withKey(key);
        switch (dice.between(0, 6)) {
            case 0 -> node.call(add, () -> counter.tryAdd(delta, key));
            case 1, 2 -> node.start(add, () -> counter.addAsync(delta, key), Long::longValue);
            case 3 -> addOnce(node, add, () -> Optional.of(counter.addOnce(delta, key)));
            case 4, 5 -> addOnce(node, add, () -> counter.tryAddOnce(delta, key));
            default -> lookUp(node, key);
        }
    }

    private void lookUp(Node node, String key) {
        DistributedAtomicLong counter = node.counters.atomicLong(NAME, options);
        keys.lookedUp(
                key,
                node.ask(
                        "lookUp " + key,
                        () -> counter.lookUp(key).stream()
                                .mapToLong(RecordedAdd::delta)
                                .findFirst()));
    }

    private void addOnce(Node node, Invocation add, Supplier<Optional<AddResult>> body) {
        var repeated = new AtomicBoolean();
        TracedCall call = node.call(add, () -> {
            Optional<AddResult> result = body.get();
            repeated.set(result.filter(AddResult::repeated).isPresent());
            return result.stream().mapToLong(AddResult::value).findFirst();
        });
        keys.added(call, repeated.get());
    }

    /** Each keyed add of unknown outcome is looked up and repeated, as its caller would. */
    @Override
    public void finish(Node node) {
        DistributedAtomicLong counter = node.counters.atomicLong(NAME, options);
        for (TracedCall call : world.callsOn(NAME)) {
            Invocation add = call.invocation;
            if (call.ending == Ending.UNKNOWN && !add.key().isEmpty()) {
                lookUp(node, add.key());
                addOnce(node, add, () -> counter.tryAddOnce(add.argument(), add.key()));
            }
        }
        Workload.mustSucceed(read(node));
    }

    @Override
    public void readReplica(Node node) {
        node.attempt("get", () -> node.counters.atomicLong(NAME, options).get());
    }

    @Override
    public void finishAtReplica(Node node) {
        // A replica reads an expired counter as absent, while it lives on for the writers whose clocks are slower.
        if (!mortal) {
            finish(node);
        }
    }

    @Override
    public void completeHistory() {
        removals().forEach(each -> world.happened(Invocation.of(Action.SET, NAME, 0), each.tick(), each.tick()));
    }

    @Override
    public void check() {
        keys.check();
        if (!deleted) {
            removals().forEach(removal -> ExpiryRules.checkDue(world, removal, RarePath.LONG_EXPIRED_BY_FAST_CLOCK));
        }
    }

    private List<Write> removals() {
        return world.writesOf(World.KEYS.of(Keys.Kind.LONG, NAME)).stream()
                .filter(write -> write.removes() && write.site().equals(World.EAST))
                .toList();
    }

    private TracedCall read(Node node) {
        return node.call(
                Invocation.of(Action.GET, NAME),
                () -> seen(node.counters.atomicLong(NAME, options).get()));
    }

    private OptionalLong seen(long value) {
        lastSeen = value;
        return OptionalLong.of(value);
    }

    private Invocation add(long delta) {
        return Invocation.of(Action.ADD, NAME, delta).withGuard(delta < 0 ? options.minValue() : options.maxValue());
    }
}
