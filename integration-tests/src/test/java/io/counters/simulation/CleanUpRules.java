package io.counters.simulation;

import io.counters.core.store.Keys;
import io.counters.core.store.Site;
import io.counters.history.Violation;
import io.counters.spi.Cell;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What clean-up may take and must take, judged from the stores alone. A record's name tells its fate: a brief one is
 * abandoned to expire, a dropped one is deleted by a client that dies, and any other is kept.
 */
final class CleanUpRules {
    /** How far off a clock may be, other than the far-fast one. */
    static final int SKEW_MILLIS = 200;

    static final String DROPPED = "dropped-";

    /** The margin, less what the cleaner's clock may be ahead, and the millisecond that clocks round by. */
    private static final Duration GRACE = CleanUpWorkload.INTERVAL.dividedBy(2).minusMillis(SKEW_MILLIS + 1);

    private record Span(long from, long to) {}

    /** @param expiry the earliest time at which the record can have expired */
    private record Removal(long nanos, Instant expiry, Object what) {
        boolean isBefore(Duration afterExpiry) {
            return World.BEGINNING.plusNanos(nanos).minus(afterExpiry).isBefore(expiry);
        }
    }

    private final World world;
    private final Map<String, Instant> briefUntil = new HashMap<>();
    private final List<Span> copies = new ArrayList<>();

    CleanUpRules(World world) {
        this.world = world;
    }

    /** Notes a brief counter or latch that is about to be created. */
    void livesFor(String name, Duration life) {
        briefUntil.put(name, world.now().minusMillis(SKEW_MILLIS).plus(life));
    }

    /** Notes when a copy's requests may have arrived. It may itself remove what an earlier run left. */
    void copyRan(long from, long to) {
        copies.add(new Span(from, to));
    }

    void check() {
        List<Removal> removals = removals();
        for (Removal removal : removals) {
            if (removal.isBefore(Duration.ZERO)) {
                throw new Violation("Clean-up took a live record: " + removal.what());
            }
        }
        for (Removal removal : removals) {
            if (removal.isBefore(GRACE)) {
                throw new Violation("Clean-up took a record within the margin: " + removal.what());
            }
        }
        if (world.lags()) {
            checkWestKeptToItsOwn();
        }
        world.reachedIf(world.writes.stream().anyMatch(CleanUpRules::takesOverLease), RarePath.LEASE_TAKEN_OVER);
    }

    private List<Removal> removals() {
        Stream<Removal> cells = world.writes.stream()
                .filter(write -> write.before().isPresent()
                        && (write.removes() || write.changes("expired") || write.changes("ended")))
                .filter(write -> isJudged(write.cell().key(), write.nanos()))
                .map(write -> new Removal(
                        write.nanos(),
                        write.cell().expiresAt().orElse(expiryOf(write.cell().key())),
                        write));
        Stream<Removal> marks = servers()
                .flatMap(server -> server.marksReclaimed.stream())
                .filter(mark -> isJudged(mark.id().key(), mark.nanos()))
                .map(mark -> {
                    Instant cell = expiryOf(mark.id().key());
                    return new Removal(
                            mark.nanos(),
                            mark.mark().expiresAt().filter(cell::isAfter).orElse(cell),
                            mark);
                });
        return Stream.concat(cells, marks).toList();
    }

    private boolean isJudged(String key, long nanos) {
        boolean mayBeTheCopys = nameOf(key).startsWith(RunningCopy.PREFIX)
                && copies.stream().anyMatch(span -> span.from() <= nanos && nanos <= span.to());
        return key.startsWith(World.KEYS.prefix()) && !nameOf(key).startsWith(DROPPED) && !mayBeTheCopys;
    }

    private Instant expiryOf(String key) {
        return briefUntil.getOrDefault(nameOf(key), Instant.MAX);
    }

    /** A latch's head is that of the site which created it. */
    private void checkWestKeptToItsOwn() {
        var west = new Site(World.WEST);
        Stream<String> written = world.writes.stream()
                .filter(write -> write.site().equals(World.WEST))
                .map(write -> write.cell().key())
                .filter(key -> !key.equals(World.KEYS.of(Keys.Kind.CLEAN_UP, World.WEST)))
                .filter(key -> !Keys.Kind.XDC_LATCH.includes(key)
                        || !world.writesOf(key).get(0).site().equals(World.WEST));
        Stream<String> reclaimed = world.server(World.WEST).marksReclaimed.stream()
                .map(mark -> mark.id().key());
        Stream.concat(written, reclaimed)
                .filter(key -> !west.covers(key, Optional.empty()))
                .findFirst()
                .ifPresent(key -> {
                    throw new Violation("A site's clean-up changed the other's record: " + key);
                });
    }

    private static boolean takesOverLease(Write write) {
        List<String> holders = Stream.concat(write.before().stream(), write.after().stream())
                .map(cell -> cell.attribute("holder").split(" ", 2)[0])
                .filter(holder -> !holder.isEmpty())
                .distinct()
                .toList();
        return holders.size() == 2;
    }

    /** Returns what either store holds that has expired, will expire within the run, or was left behind. */
    List<String> garbage() {
        return servers()
                .map(server -> server.records)
                .flatMap(records -> Stream.concat(
                        records.cells(World.KEYS.prefix()).stream()
                                .filter(cell -> isGarbage(cell, records))
                                .map(Cell::toString),
                        records.marks(id -> id.key().startsWith(World.KEYS.prefix()) && isGarbage(id, records)).stream()
                                .map(Records.MarkId::toString)))
                .toList();
    }

    private boolean isGarbage(Cell cell, Records records) {
        String name = nameOf(cell.key());
        if (briefUntil.containsKey(name)
                || ShardedCalls.isClearing(cell)
                || !cell.attribute("ended").isEmpty()) {
            return true;
        }
        String part = Keys.address(cell).part();
        if (Keys.Kind.SHARD.includes(cell.key())) {
            return records.cell(World.KEYS.of(Keys.Kind.SHARDED, name))
                    .filter(head ->
                            part.startsWith(Long.toHexString(head.epoch()) + "-" + head.attribute("resets") + "."))
                    .isEmpty();
        }
        boolean isLatchShard = Keys.Kind.LATCH_SHARD.includes(cell.key());
        String headKey = isLatchShard
                ? World.KEYS.of(Keys.Kind.LATCH, part.substring(part.lastIndexOf('.') + 1), name)
                : World.KEYS.of(Keys.Kind.XDC_LATCH, name);
        return (isLatchShard || Keys.Kind.XDC_PART.includes(cell.key()))
                && records.cell(headKey)
                        .filter(head -> part.startsWith(Long.toHexString(head.epoch()) + "."))
                        .isEmpty();
    }

    private boolean isGarbage(Records.MarkId mark, Records records) {
        return briefUntil.containsKey(mark.name())
                || records.cell(mark.key())
                        .filter(cell -> cell.epoch() == mark.epoch())
                        .isEmpty();
    }

    private Stream<Server> servers() {
        return Stream.of(World.EAST, World.WEST).map(world::server).distinct();
    }

    private static String nameOf(String key) {
        return key.split("/", 4)[3];
    }
}
