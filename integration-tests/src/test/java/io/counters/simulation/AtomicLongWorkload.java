package io.counters.simulation;

import io.counters.AtomicLongOptions;
import io.counters.DistributedAtomicLong;
import io.counters.history.Action;
import io.counters.history.Ending;
import io.counters.history.Invocation;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/** Adds, sets and comparisons. The counter has either idempotency keys, or an expiry and deletions, which forget keys. */
final class AtomicLongWorkload implements Workload {
    private static final String NAME = "long";
    private static final List<Long> DELTAS = List.of(1L, 1L, -1L, 2L);

    private final Dice dice;
    private final boolean mortal;
    private final AtomicLongOptions options;
    private long lastSeen;

    AtomicLongWorkload(World world) {
        dice = world.dice;
        mortal = dice.oneIn(3);
        AtomicLongOptions bounds = dice.oneIn(2)
                ? AtomicLongOptions.defaults().withMinValue(0).withMaxValue(4)
                : AtomicLongOptions.defaults();
        options = mortal ? bounds.withExpireAfterCreate(Duration.ofMillis(dice.between(30, 300))) : bounds;
        world.server.onRemoval = () -> world.happened(Invocation.of(Action.SET, NAME, 0));
    }

    @Override
    public void step(Node node) {
        DistributedAtomicLong counter = node.counters.atomicLong(NAME, options);
        long delta = dice.among(DELTAS);
        long value = dice.oneIn(4) ? options.maxValue() - 1 : dice.between(0, 3);
        switch (dice.between(0, 11)) {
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
            default -> {
                if (!mortal) {
                    addKeyed(node, counter);
                } else if (dice.oneIn(3)) {
                    node.attempt(() -> node.counters.admin().deleteAtomicLong(NAME));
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
        if (dice.oneIn(2)) {
            node.call(add(delta).withKey(key), () -> counter.tryAdd(delta, key));
        } else {
            node.start(add(delta).withKey(key), () -> counter.addAsync(delta, key), Long::longValue);
        }
    }

    @Override
    public void finish(Node node) {
        Workload.mustSucceed(read(node));
    }

    private Ending read(Node node) {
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
