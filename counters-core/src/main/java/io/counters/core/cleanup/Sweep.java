package io.counters.core.cleanup;

import io.counters.core.call.Call;
import io.counters.core.latch.Latches;
import io.counters.core.sharded.ShardedCounters;
import io.counters.core.sharded.ShardedRecords;
import io.counters.core.store.CellAccess;
import io.counters.core.store.CopyTag;
import io.counters.core.store.Expiry;
import io.counters.core.store.Keys;
import io.counters.core.text.Subject;
import io.counters.core.write.Engine;
import io.counters.core.write.RemoveIfExpired;
import io.counters.spi.Cell;
import io.counters.spi.Page;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.ScanListener;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The rules of what goes from a namespace. The engine's clock says what has expired, and the scope which records and
 * which leftovers may be touched. A sweep and background clean-up differ only in those two.
 */
public record Sweep(Engine engine, Subject namespace, ShardedCounters sharded, Latches latches, ReclaimScope scope) {
    static final String OPERATION = "sweep";

    /** The head and three parts of each of two sites. */
    private static final int CELLS_OF_AN_XDC_LATCH = 7;

    /** Makes one pass with no margin, over the records of the engine's site, and returns the number removed. */
    public static long run(Engine engine, Subject namespace, ShardedCounters sharded, Latches latches) {
        // Every site looks at an XDC latch, and only its home removes it.
        ReclaimScope own = (key, cell) -> (Keys.Kind.XDC_LATCH.includes(key) && cell.isPresent())
                || engine.site().covers(key, cell);
        Sweep sweep = new Sweep(engine, namespace, sharded, latches, own);
        return sweep.scans(true).stream().mapToLong(sweep::finish).sum();
    }

    private long finish(Scan scan) {
        if (scan instanceof Scan.OfCells cells) {
            Predicate<Cell> removes = cells.suspects().and(cells.removes());
            return engine.listings()
                    .of(OPERATION, scan.prefix(), cell -> Optional.of(cell).filter(removes))
                    .count();
        }
        return CellAccess.<Long>pages(cursor -> {
                    Reclaimed step = reclaim(scan, cursor, engine.listings()::passOver);
                    return new Page<>(List.of(step.removed()), step.next());
                })
                .mapToLong(Long::longValue)
                .sum();
    }

    /** Takes one step of the scan of marks. */
    Reclaimed reclaim(Scan scan, Optional<String> cursor, ScanListener listener) {
        ReclaimScope unlessBeingCopied = new ReclaimScope() {
            @Override
            public boolean covers(String key, Optional<Cell> cell) {
                return cell.map(Sweep.this::mayTouch).orElseGet(() -> scope.covers(key, cell));
            }

            @Override
            public boolean coversLeftovers(String key, long epoch) {
                return scope.coversLeftovers(key, epoch);
            }
        };
        return engine.listings().reclaim(OPERATION, scan.prefix(), unlessBeingCopied, cursor, listener);
    }

    /** Returns the scans of a pass. Those of counters are of use only if the scope can cover one. */
    List<Scan> scans(boolean ofCounters) {
        Keys keys = engine.keys();
        List<Scan> scans = new ArrayList<>();
        if (ofCounters) {
            scans.add(cells("long", keys.prefix(Keys.Kind.LONG), this::hasExpired, this::removeIfExpired, 1));
            scans.add(cells("quota", keys.prefix(Keys.Kind.QUOTA), this::hasExpired, this::removeIfExpired, 4));
        }
        scans.add(cells("latch", latches.ownPrefix(), this::latchMayBeOver, this::removeLatch, 4));
        scans.add(cells("latch-shard", keys.prefix(Keys.Kind.LATCH_SHARD), shard -> true, this::removePart, 1));
        if (ofCounters) {
            scans.add(cells("shard", keys.prefix(Keys.Kind.SHARD), shard -> true, this::removeShard, 1));
            scans.add(cells("sharded", keys.prefix(Keys.Kind.SHARDED), this::isUnfinished, sharded::sweepHead, 2));
        }
        scans.add(cells(
                "xdc-latch",
                keys.prefix(Keys.Kind.XDC_LATCH),
                Latches::canExpire,
                latches::sweepHead,
                CELLS_OF_AN_XDC_LATCH));
        scans.add(cells("xdc-part", keys.prefix(Keys.Kind.XDC_PART), part -> true, this::removePart, 1));
        // One that passes over the counters' marks must not move the place of one that takes them.
        scans.add(new Scan.OfMarks(ofCounters ? "marks" : "latch-marks", keys.prefix()));
        return scans;
    }

    private Scan cells(String name, String prefix, Predicate<Cell> suspects, Predicate<Cell> removes, int reads) {
        return new Scan.OfCells(name, prefix, cell -> mayTouch(cell) && suspects.test(cell), removes, reads);
    }

    private boolean mayTouch(Cell cell) {
        return !CopyTag.isBeingCopied(cell) && scope.covers(cell.key(), Optional.of(cell));
    }

    private boolean hasExpired(Cell cell) {
        return Expiry.hasPassed(cell, engine.context().now());
    }

    private boolean isLeftoverToTake(Cell cell) {
        return scope.coversLeftovers(cell.key(), cell.epoch());
    }

    private boolean isUnfinished(Cell head) {
        return hasExpired(head) || (ShardedRecords.isClearing(head) && isLeftoverToTake(head));
    }

    /** The listing may be old by now, so it is a fresh read that removes the cell. */
    private boolean removeIfExpired(Cell listed) {
        return engine.calls()
                .blocking(
                        namespace,
                        OPERATION,
                        call -> engine.cells()
                                .stored(call, listed.key())
                                .filter(cell -> mayTouch(cell) && hasExpired(cell) && remove(call, cell))
                                .isPresent());
    }

    private boolean remove(Call call, Cell expired) {
        if (Expiry.isFinal(expired)) {
            engine.cells().removeOnce(call, expired);
            return true;
        }
        // Its expiry may still move, and its queue knows how to stop that first.
        return engine.calls().join(call, engine.queues().prepare(call, expired.key(), new RemoveIfExpired()));
    }

    private boolean latchMayBeOver(Cell head) {
        return hasExpired(head) || latches.isShardedAndMayBeOver(head);
    }

    private boolean removeLatch(Cell head) {
        return hasExpired(head) ? removeIfExpired(head) : latches.sweepHead(head);
    }

    private boolean removePart(Cell part) {
        return latches.sweepPart(part, this::isLeftoverToTake);
    }

    private boolean removeShard(Cell shard) {
        String key = engine.keys().of(Keys.Kind.SHARDED, Keys.address(shard).name());
        Optional<Cell> head = engine.calls()
                .blocking(namespace, OPERATION, call -> engine.cells().stored(call, key));
        if (head.filter(CopyTag::isBeingCopied).isPresent()) {
            return false;
        }
        boolean counts = head.filter(cell -> ShardedRecords.counts(shard, cell)).isPresent();
        return (hasExpired(shard) || (!counts && isLeftoverToTake(shard))) && sharded.sweepShard(shard, this::mayTouch);
    }
}
