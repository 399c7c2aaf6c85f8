package io.counters.core.latch;

import io.counters.core.write.Draft;
import io.counters.spi.Cell;
import java.util.Optional;

/**
 * The attribute that lets a count go to a shard without a look at the head. A new shard's gate is not open, and whoever
 * ends the latch writes the head and closes or removes each shard. A count that finds no open gate notes the gate, checks
 * the head, and then opens the gate only if it is unchanged. So either it sees the ending, or the ending sees it.
 */
final class ShardGate {
    private static final String ATTRIBUTE = "gate";
    private static final String OPEN = "open";
    private static final String ABORTED = "aborted";

    /** A gate as it was before a look at the head found the latch live. */
    record Pass(long epoch, String gate) {
        static Pass of(Draft shard) {
            return new Pass(shard.epoch(), shard.attribute(ATTRIBUTE));
        }

        boolean isOpen() {
            return gate.equals(OPEN);
        }
    }

    private ShardGate() {}

    static boolean isOpen(Cell shard) {
        return shard.attribute(ATTRIBUTE).equals(OPEN);
    }

    static boolean isAborted(Cell shard) {
        return shard.attribute(ATTRIBUTE).equals(ABORTED);
    }

    /** A shard that has been idle for a lifetime takes a pass too, or a late count would revive an expired latch. */
    static boolean admits(Draft shard, Optional<Pass> pass, Definition definition) {
        Pass present = Pass.of(shard);
        boolean isRecent = !definition.hasExpired(shard.knownWrite(), shard.now());
        return (present.isOpen() && isRecent) || pass.equals(Optional.of(present));
    }

    static void open(Draft shard) {
        if (!Pass.of(shard).isOpen()) {
            shard.setAttribute(ATTRIBUTE, OPEN);
        }
    }

    static void closeForAbort(Draft shard) {
        close(shard, ABORTED);
    }

    /** Returns false if the shard has counted since it had this value. The token makes every earlier pass void. */
    static boolean closeForExpiry(Draft shard, long value, String token) {
        boolean idle = shard.within(value, value);
        if (idle) {
            close(shard, token);
        }
        return idle;
    }

    private static void close(Draft shard, String gate) {
        if (!shard.attribute(ATTRIBUTE).equals(ABORTED)) {
            shard.setAttribute(ATTRIBUTE, gate);
        }
    }
}
