package io.counters.simulation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.counters.CounterNotWritableException;
import io.counters.CounterStatus;
import io.counters.CountersAdmin;
import io.counters.ShardedCounter;
import io.counters.ShardedCounterOptions;
import io.counters.StoreUnavailableException;
import io.counters.core.store.Keys;
import io.counters.history.Action;
import io.counters.history.Invocation;
import io.counters.history.Operation;
import io.counters.history.Violation;
import io.counters.spi.Cell;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** The calls on one sharded counter, and the checks of them that need to see its head. */
final class ShardedCalls {
    private final World world;
    private final String name;
    private final ShardedCounterOptions options;

    ShardedCalls(World world, String name, ShardedCounterOptions options) {
        this.world = world;
        this.name = name;
        this.options = options;
    }

    ShardedCounter handle(Node node) {
        return node.counters.shardedCounter(name, options);
    }

    TracedCall add(Node node, long delta) {
        return node.run(adding(delta), () -> handle(node).add(delta));
    }

    void addAsync(Node node, long delta) {
        node.start(adding(delta), () -> handle(node).addAsync(delta), nothing -> 0);
    }

    void addKeyed(Node node, long delta, String key) {
        if (world.dice.oneIn(4)) {
            node.start(adding(delta).withKey(key), () -> handle(node).addAsync(delta, key), first -> first ? 1 : 0);
        } else {
            node.call(
                    adding(delta).withKey(key),
                    () -> OptionalLong.of(handle(node).add(delta, key) ? 1 : 0));
        }
    }

    private Invocation adding(long delta) {
        return Invocation.of(Action.SHARDED_ADD, name, delta);
    }

    TracedCall sum(Node node) {
        return node.call(
                Invocation.of(Action.SUM, name),
                () -> OptionalLong.of(handle(node).sum()));
    }

    /** A cached sum is held to the bounds of a sum that began the maximum age earlier. */
    void cachedSum(Node node) {
        TracedCall call = node.call(
                Invocation.of(Action.SUM, name),
                () -> OptionalLong.of(handle(node).cachedSum()));
        // Entries are dated in whole milliseconds. Where clocks differ, only an entry's lifetime limits its age.
        long slack = world.skews.getMin() == world.skews.getMax()
                ? MILLISECONDS.toNanos(2)
                : 2 * Node.TIMEOUT.toNanos() + MILLISECONDS.toNanos(SharedCache.LONGEST_DELAY_MILLIS);
        call.reflectsFrom =
                world.tickAt(call.began.nanos() - options.cacheMaxAge().toNanos() - slack);
    }

    void resize(Node node, int shards) {
        TracedCall call = node.run(
                Invocation.of(Action.RESIZE, name, shards), () -> handle(node).resize(shards));
        world.reachedIf(call.failure instanceof StoreUnavailableException, RarePath.RESIZE_UNAVAILABLE);
    }

    void setReadOnly(Node node, boolean readOnly) {
        node.run(
                Invocation.of(Action.SET_READ_ONLY, name, readOnly ? 1 : 0),
                () -> node.counters.admin().setReadOnly(name, readOnly));
    }

    void clear(Node node, boolean delete) {
        CountersAdmin admin = node.counters.admin();
        node.start(
                Invocation.of(Action.RESET, name, delete ? 1 : 0),
                () -> delete ? admin.deleteShardedCounter(name) : admin.resetShardedCounter(name),
                nothing -> 0);
    }

    /** Makes the counter writable, adds and sums, all of which must work once the faults are over. */
    void finish(Node node, long delta) {
        ShardedCounter counter = handle(node);
        // Asking for the status also takes up a reset that a crashed client left.
        if (counter.status() != CounterStatus.AVAILABLE) {
            world.timeline.sleep(Node.TIMEOUT.toNanos());
            setReadOnly(node, false);
            if (counter.status() != CounterStatus.AVAILABLE) {
                throw new Violation("The counter stays " + counter.status());
            }
        }
        Workload.mustSucceed(add(node, delta));
        Workload.mustSucceed(sum(node));
    }

    void readReplica(Node node) {
        ShardedCounter counter = handle(node);
        switch (world.dice.between(0, 3)) {
            case 0 -> node.attempt("sum", () -> counter.sum());
            case 1 -> node.attempt("cachedSum", () -> counter.cachedSum());
            case 2 -> node.attempt("status", () -> counter.status());
            default -> node.attempt("shards", () -> counter.shards());
        }
    }

    static boolean isClearing(Cell head) {
        return List.of("RESETTING", "DELETING").contains(head.attribute("status"));
    }

    /** Adds the time for which each reset stayed unfinished after its call had returned. */
    void completeHistory() {
        List<Write> writes = headWrites();
        List<TracedCall> calls = world.callsOn(name);
        for (TracedCall reset : calls) {
            if (!reset.is(Action.RESET) || !reset.accepted) {
                continue;
            }
            Optional<Cell> head = writes.stream()
                    .filter(write -> write.tick() < reset.began.tick())
                    .reduce((earlier, later) -> later)
                    .flatMap(Write::after);
            long finished = writes.stream()
                    .filter(write -> write.tick() > reset.began.tick() && write.changes("resets"))
                    .mapToLong(Write::tick)
                    .findFirst()
                    .orElse(Operation.NEVER);
            long returned = reset.returned.tick();
            if (head.isPresent() && returned < finished) {
                world.happened(Invocation.of(Action.CLEARING, name), returned, finished);
                world.reachedIf(
                        calls.stream()
                                .anyMatch(add -> add.is(Action.SHARDED_ADD)
                                        && add.failure instanceof CounterNotWritableException
                                        && add.began.tick() > returned
                                        && add.endTick() < finished),
                        RarePath.ADD_REFUSED_DURING_RESET);
            }
        }
    }

    void check() {
        long closer = 0;
        for (Write write : headWrites()) {
            long shards = write.cell().value();
            // Up to the maximum, contention may have set the number.
            if (shards > options.maxShards() && !mayHaveResized(shards)) {
                throw new Violation("A resize that failed set the number of shards: " + write);
            }
            if (write.changes("resets") && write.before().isPresent() && !write.removes()) {
                world.reachedIf(write.writer() != closer, RarePath.RESET_FINISHED_BY_ANOTHER_CLIENT);
            } else if (write.changes("status")) {
                closer = write.writer();
            }
        }
    }

    private boolean mayHaveResized(long shards) {
        return world.callsOn(name).stream()
                .anyMatch(call -> call.is(Action.RESIZE) && call.invocation.argument() == shards && call.mayApply());
    }

    List<Write> headWrites() {
        return world.writesOf(World.KEYS.of(Keys.Kind.SHARDED, name)).stream()
                .filter(write -> write.site().equals(World.EAST))
                .toList();
    }
}
