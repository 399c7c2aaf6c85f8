package io.counters.simulation;

import static io.counters.simulation.CallRules.require;

import io.counters.core.store.Keys;
import io.counters.history.Action;
import io.counters.history.Violation;
import io.counters.spi.Cell;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks an expiring sharded counter, each of whose adds is one bit, against the generations that they landed in. */
final class ExpiryRules {
    private static final class Generation {
        private final Cell head;
        private long bits;
        /** The first write after which its shards counted for nothing. */
        private Optional<Write> end = Optional.empty();

        private boolean gone;

        Generation(Cell head) {
            this.head = head;
        }
    }

    private final World world;
    private final List<Write> headWrites;
    private final List<TracedCall> adds;
    private final List<TracedCall> sums;
    private final Map<String, Generation> byName = new LinkedHashMap<>();

    ExpiryRules(World world, String name, List<Write> headWrites) {
        this.world = world;
        this.headWrites = headWrites;
        List<TracedCall> calls = world.callsOn(name);
        adds = calls.stream().filter(call -> call.is(Action.SHARDED_ADD)).toList();
        sums = calls.stream().filter(call -> call.is(Action.SUM) && call.ok()).toList();
    }

    static boolean isExpiry(Write write) {
        return write.before().isPresent() && !write.removes() && write.changes("expired");
    }

    /** Checks a write that ends a counter for its expiry, and notes the path if only a fast clock had reached that. */
    static void checkDue(World world, Write write, RarePath byFastClock) {
        if (!write.cell().isExpired(write.fastestClock())) {
            throw new Violation("A counter was removed before any clock had reached its expiry: " + write);
        }
        world.reachedIf(!write.cell().isExpired(World.BEGINNING.plusNanos(write.nanos())), byFastClock);
    }

    void check() {
        for (Write write : world.writes) {
            if (headWrites.contains(write)) {
                followHead(write);
            } else if (write.before().isPresent() && !write.removes()) {
                followShard(write);
            }
        }
        for (Generation generation : byName.values()) {
            sums.forEach(sum -> checkSum(sum, generation));
            addsOf(generation.bits)
                    .forEach(add -> require(!isExpiredFor(add, generation), "An add went to an expired counter", add));
        }
    }

    private void followHead(Write write) {
        Cell head = write.cell();
        Generation generation = byName.computeIfAbsent(
                Long.toHexString(head.epoch()) + "-" + head.attribute("resets"), name -> new Generation(head));
        generation.gone = write.removes();
        if (generation.end.isEmpty() && (write.removes() || ShardedCalls.isClearing(head))) {
            generation.end = Optional.of(write);
        }
        if (isExpiry(write)) {
            checkDue(world, write, RarePath.SHARDED_EXPIRED_BY_FAST_CLOCK);
            world.reachedIf(
                    write.before().orElseThrow().attribute("status").equals("RESETTING"),
                    RarePath.SHARDED_EXPIRED_DURING_RESET);
        }
    }

    private void followShard(Write write) {
        Generation generation = byName.get(Keys.address(write.cell()).part().split("\\.", 2)[0]);
        long bits = write.cell().value() - write.before().orElseThrow().value();
        generation.bits |= bits;
        if (bits != 0 && generation.gone) {
            throw new Violation("An add went to an expired counter, whose head had gone: " + write);
        }
        world.reachedIf(
                bits != 0 && generation.end.filter(ExpiryRules::isExpiry).isPresent(),
                RarePath.ADD_LANDS_BETWEEN_EXPIRY_AND_SEAL);
    }

    private void checkSum(TracedCall sum, Generation generation) {
        boolean leavesOut = addsOf(generation.bits & ~sum.result).stream()
                .anyMatch(add -> add.ok() && add.endTick() < sum.reflectsFrom);
        if ((sum.result & generation.bits) != 0) {
            require((sum.result & ~generation.bits) == 0, "A sum mixes two counters of one name", sum);
            require(!leavesOut, "A sum has only some of the shards", sum);
            require(!isExpiredFor(sum, generation), "A sum is that of an expired counter", sum);
        } else if (leavesOut && generation.end.filter(ExpiryRules::isExpiry).isPresent()) {
            for (TracedCall add : addsOf(generation.bits)) {
                require(add.began.tick() < sum.endTick(), "An add went to an expired counter, after " + sum, add);
            }
        }
    }

    private List<TracedCall> addsOf(long bits) {
        return adds.stream()
                .filter(add -> (add.invocation.argument() & bits) != 0)
                .toList();
    }

    /** Returns whether the caller's own clock had reached the expiry when the call began. */
    private static boolean isExpiredFor(TracedCall call, Generation generation) {
        return generation.head.isExpired(call.slowestClock());
    }
}
