package io.counters.core.latch;

import io.counters.core.call.Call;
import io.counters.core.write.Draft;
import io.counters.core.write.Engine;
import io.counters.core.write.IfAbsent;
import io.counters.core.write.Operation;
import io.counters.spi.Cell;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Reads a sharded latch, and sees through any abort, expiry or deletion that it finds begun or due. Each is a series of
 * steps that any client can repeat. Methods that return no future block.
 */
record ShardedCells(Engine engine, Cell head, Definition definition) {
    List<String> shardKeys() {
        return Shards.keys(engine.keys(), head, definition);
    }

    List<String> keys() {
        return Stream.concat(Stream.of(head.key()), shardKeys().stream()).toList();
    }

    /** Returns what a read holds of the latch, unless its head has gone. */
    Optional<Shards> in(Map<String, Cell> read) {
        return Optional.ofNullable(read.get(head.key()))
                .filter(found -> found.epoch() == head.epoch())
                .map(found -> Shards.in(read, shardKeys(), definition, found));
    }

    /** Reads every cell. The abort reason of the result is final, and so is the finding that the latch is gone. */
    Shards read(Call call) {
        while (true) {
            Instant now = engine.context().now();
            Shards seen = live(call, engine.cells().read(call, keys()));
            if (!seen.isOver(now)) {
                return seen.abortReason().isEmpty() ? seen : settleAbort(call, seen.head());
            }
            declareExpired(call, seen);
        }
    }

    /** As {@link #read}, and makes sure that no shard is missing because a removal began during the read. */
    Shards readWhole(Call call) {
        Shards seen = read(call);
        if (!seen.areAllThere()) {
            readHead(call);
        }
        return seen;
    }

    /** As {@link #read}, but it leaves the shards out if the head alone shows the latch live and not aborted. */
    Shards readLeast(Call call) {
        Instant now = engine.context().now();
        Shards seen = readHead(call);
        return seen.areSettled(now) ? seen : read(call);
    }

    /** Fails if the latch's removal has begun, in which case an earlier read may have missed shards. */
    private Shards readHead(Call call) {
        return live(call, engine.cells().read(call, List.of(head.key())));
    }

    private Shards live(Call call, Map<String, Cell> read) {
        Optional<Shards> seen = in(read).filter(shards -> !shards.hasEnded());
        if (seen.isEmpty()) {
            Latch.removeRemains(engine, call, this::remove);
        }
        return seen.orElseThrow(() -> Latch.gone(call));
    }

    /** Reads the shards after the head, so that it finds each one whose gate that state of the head let open. */
    private Shards readShards(Call call, Cell headSeen) {
        List<String> keys = shardKeys();
        return Shards.in(engine.cells().read(call, keys), keys, definition, headSeen);
    }

    /** Shuts every gate. The sum is then final, and says whether the abort or the last count-down came first. */
    private Shards settleAbort(Call call, Cell aborted) {
        while (true) {
            Shards seen = readShards(call, aborted);
            if (seen.count() == 0) {
                return seen;
            }
            List<Cell> open = seen.cells().stream()
                    .filter(shard -> !ShardGate.isAborted(shard))
                    .toList();
            if (open.isEmpty()) {
                readHead(call);
                return seen;
            }
            changeAll(call, open, (key, shard) -> {
                ShardGate.closeForAbort(shard);
                return true;
            });
        }
    }

    /** Ends the latch, unless any cell has been written since this read. A count renews the head to reopen a gate. */
    private void declareExpired(Call call, Shards seen) {
        String token = engine.context().token();
        List<Cell> shards = readShards(call, seen.head()).cells();
        if (changeAll(call, shards, (key, shard) -> ShardGate.closeForExpiry(shard, seen.valueOf(key), token))) {
            String renewal = seen.head().attribute(Lifetime.RENEWED);
            Operation<Boolean> end =
                    ending(draft -> draft.attribute(Lifetime.RENEWED).equals(renewal));
            engine.calls().join(call, engine.queues().prepare(call, head.key(), end));
        }
    }

    /** Changes those of the shards that still exist, side by side, and returns whether each change gave true. */
    private boolean changeAll(Call call, List<Cell> shards, BiPredicate<String, Draft> change) {
        List<CompletableFuture<Boolean>> changes = shards.stream()
                .map(Cell::key)
                .map(key -> engine.queues()
                        .prepare(
                                call,
                                key,
                                Operation.<Boolean>of(
                                        draft -> change.test(key, draft), now -> new IfAbsent.Answer<>(true))))
                .toList();
        return changes.stream().allMatch(changed -> engine.calls().join(call, changed));
    }

    private Operation<Boolean> ending(Predicate<Draft> isDue) {
        return Operation.of(
                draft -> {
                    if (draft.epoch() == head.epoch()
                            && draft.attribute(Shards.ENDED).isEmpty()
                            && isDue.test(draft)) {
                        draft.setAttribute(Shards.ENDED, draft.now().toString());
                    }
                    return true;
                },
                now -> new IfAbsent.Answer<>(true));
    }

    /** Returns an operation on the head of a latch that has not ended. Any write of it puts expiry off. */
    Operation<Boolean> onHead(Call call, Predicate<Draft> change) {
        String token = engine.context().token();
        return Operation.of(
                draft -> {
                    if (draft.epoch() != head.epoch()
                            || !draft.attribute(Shards.ENDED).isEmpty()) {
                        throw Latch.gone(call);
                    }
                    int writes = draft.writes();
                    boolean result = change.test(draft);
                    if (draft.writes() > writes) {
                        draft.setAttribute(Lifetime.RENEWED, token);
                    }
                    return result;
                },
                now -> {
                    throw Latch.gone(call);
                });
    }

    /** Puts expiry off, and thereby fails any declaration of it that is under way. */
    void renew(Call call) {
        String token = engine.context().token();
        Operation<Boolean> renewal = onHead(call, draft -> {
            draft.setAttribute(Lifetime.RENEWED, token);
            return true;
        });
        engine.calls().join(call, engine.queues().prepare(call, head.key(), renewal));
    }

    void delete(Call call) {
        engine.calls().join(call, engine.queues().submit(call, head.key(), ending(draft -> true)));
        remove(call);
    }

    /** The head goes last, so that whoever wants the name finishes the removal. */
    private void remove(Call call) {
        readShards(call, head).cells().forEach(shard -> engine.cells().delete(call, shard));
        engine.cells().delete(call, head);
    }
}
