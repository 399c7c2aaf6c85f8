package io.counters.core.atomic;

import io.counters.CounterKind;
import io.counters.CounterOutOfRangeException;
import io.counters.IdSequence;
import io.counters.StoreUnavailableException;
import io.counters.core.call.Call;
import io.counters.core.call.Calls;
import io.counters.core.store.Keys;
import io.counters.core.store.Recent;
import io.counters.core.text.Subject;
import io.counters.core.write.Engine;
import io.counters.core.write.IfAbsent;
import io.counters.core.write.Operation;
import io.counters.core.write.Value;
import io.counters.spi.NewCell;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** One client's reserved blocks of ids. Handles of one name share a block, so a new handle wastes none. */
public final class IdSequences {
    private static final int REMEMBERED_BLOCKS = 10_000;

    /** A reservation, whose ids are promised to callers while it is still under way. */
    private record Block(CompletableFuture<Long> last, AtomicLong left) {
        boolean isUsable() {
            return left.get() > 0 && !last.isCompletedExceptionally();
        }
    }

    private final Engine engine;
    private final Map<String, Block> blocks;

    public IdSequences(Engine engine) {
        this(engine, Recent.map(REMEMBERED_BLOCKS));
    }

    private IdSequences(Engine engine, Map<String, Block> blocks) {
        this.engine = engine;
        this.blocks = blocks;
    }

    /** Returns the same sequences, for the calls of a view. */
    public IdSequences through(Engine view) {
        return new IdSequences(view, blocks);
    }

    public IdSequence handle(String name, int blockSize) {
        Subject subject = Subject.of(CounterKind.ID_SEQUENCE, name);
        if (blockSize < 1) {
            throw new IllegalArgumentException(
                    "The block size of " + subject + " must be at least 1, not " + blockSize);
        }
        return () -> engine.calls().sync(subject, "next", call -> next(call, blockSize));
    }

    /** The cell holds the highest id that is reserved. */
    public void advance(String name, long next) {
        Subject subject = Subject.of(CounterKind.ID_SEQUENCE, name);
        if (next < 1) {
            throw new IllegalArgumentException("The next id of " + subject + " must be at least 1, not " + next);
        }
        String key = engine.keys().of(Keys.Kind.SEQUENCE, name);
        Operation<Boolean> raise = Operation.of(
                draft -> {
                    if (!draft.within(next - 1, Long.MAX_VALUE)) {
                        draft.set(next - 1);
                    }
                    return true;
                },
                now -> blank(key, now));
        try {
            engine.calls().sync(subject, "advance", call -> engine.queues().submit(call, key, raise));
        } finally {
            forget(name);
        }
    }

    public void forget(String name) {
        blocks.remove(name);
    }

    private CompletableFuture<Long> next(Call call, int blockSize) {
        if (call.isOver(engine.context().nanoTime())) {
            throw call.timedOut();
        }
        if (blockSize == 1) {
            // Nothing to share, and concurrent callers can go in one batch.
            return reserve(call, 1);
        }
        // The reservation may have been made for an earlier call, whose time ran out before this one's.
        return take(call.subject(), blockSize)
                .exceptionallyCompose(failure -> Calls.unwrap(failure) instanceof StoreUnavailableException
                        ? next(call, blockSize)
                        : CompletableFuture.failedFuture(failure));
    }

    /** Whoever finds a block all promised reserves the next at once, so a crowd's blocks share one write. */
    private CompletableFuture<Long> take(Subject subject, int blockSize) {
        while (true) {
            // Under a call of its own, so that this caller's interrupt fails no other.
            Block block = blocks.compute(
                    subject.name(),
                    (name, old) -> old != null && old.isUsable()
                            ? old
                            : new Block(
                                    reserve(engine.calls().background(subject), blockSize), new AtomicLong(blockSize)));
            long after = block.left().decrementAndGet();
            if (after >= 0) {
                return block.last().thenApply(last -> last - after);
            }
        }
    }

    /** A block whose reply is lost for good is only a gap, so reserving one never leaves a call in doubt. */
    private CompletableFuture<Long> reserve(Call call, int size) {
        String key = engine.keys().of(Keys.Kind.SEQUENCE, call.subject().name());
        Operation<Value> reserve = Operation.of(
                draft -> {
                    if (!draft.tryAdd(size)) {
                        throw new CounterOutOfRangeException(call.describe("no block of " + size + " ids is left"));
                    }
                    return draft.value();
                },
                now -> blank(key, now));
        return engine.queues().prepare(call, key, reserve).thenApply(Value::get);
    }

    private static <R> IfAbsent<R> blank(String key, Instant now) {
        return new IfAbsent.StartFrom<>(new NewCell(key, 0, Map.of(), now, Optional.empty()));
    }
}
