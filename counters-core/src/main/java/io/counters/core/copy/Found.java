package io.counters.core.copy;

import io.counters.LatchLevel;
import io.counters.StoreRejectedException;
import io.counters.core.latch.LatchRecords;
import io.counters.core.sharded.ShardedRecords;
import io.counters.core.store.CopyTag;
import io.counters.core.store.Expiry;
import io.counters.core.store.Keys;
import io.counters.spi.Cell;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What one side of a copy has under a counter's key. */
sealed interface Found {
    Found NOTHING = new Nothing();

    /** Returns what a root stands for, as yet without its parts. */
    static Found of(Keys keys, Cell root) {
        try {
            Cell settled = Keys.Kind.SHARDED.includes(root.key()) ? ShardedRecords.afterAnyReset(root) : root;
            Counter counter = new Counter(keys, settled, Map.of());
            var unused = counter.partKeys();
            return counter;
        } catch (StoreRejectedException e) {
            return new Damaged(e);
        }
    }

    /** Returns whether the side's own clients would say that there is no such counter. */
    boolean isAbsent(Instant now);

    /** Returns whether a copy has left it unfinished. An XDC latch may then look expired, for want of its parts. */
    static boolean isUnfinished(Found found, Instant now) {
        return found instanceof Counter counter
                && counter.isIncomplete()
                && !counter.root().isExpired(now);
    }

    /** No record. */
    record Nothing() implements Found {
        @Override
        public boolean isAbsent(Instant now) {
            return true;
        }
    }

    /** A root or a part that cannot be read. */
    record Damaged(StoreRejectedException cause) implements Found {
        @Override
        public boolean isAbsent(Instant now) {
            return false;
        }
    }

    /**
     * A counter's cells, without their marks.
     *
     * @param parts its shards or XDC parts, by their place among {@link #partKeys}, since their keys embed the epoch
     */
    record Counter(Keys keys, Cell root, Map<Integer, Cell> parts) implements Found {
        /** The attribute that tells which call of {@code copyTo} wrote a root last. */
        static final String RUN = "copy-run";

        List<String> partKeys() {
            if (isSharded()) {
                return ShardedRecords.shardKeys(keys, root);
            }
            if (Keys.Kind.XDC_LATCH.includes(root.key())) {
                return LatchRecords.partKeys(keys, root, LatchLevel.XDC);
            }
            return Keys.Kind.LATCH.includes(root.key()) ? LatchRecords.partKeys(keys, root, LatchLevel.DC) : List.of();
        }

        /** Returns the root, and then the parts. */
        List<Cell> cells() {
            List<Cell> cells = new ArrayList<>(List.of(root));
            cells.addAll(parts.values());
            return cells;
        }

        @Override
        public boolean isAbsent(Instant now) {
            return Expiry.hasPassed(root, now)
                    || (isSharded() && ShardedRecords.isBeingDeleted(root))
                    || LatchRecords.isShardedAndOver(root, parts.values(), now)
                    || (Keys.Kind.XDC_LATCH.includes(root.key())
                            && LatchRecords.isExpired(keys, root, parts.values(), now));
        }

        boolean isSharded() {
            return Keys.Kind.SHARDED.includes(root.key());
        }

        boolean isIncomplete() {
            return CopyTag.isBeingCopied(root);
        }

        boolean wasWrittenBy(String run) {
            return root.attribute(RUN).equals(run);
        }
    }
}
