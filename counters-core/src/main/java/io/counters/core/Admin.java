package io.counters.core;

import io.counters.CounterKind;
import io.counters.CountersAdmin;
import io.counters.LatchDescription;
import io.counters.core.atomic.IdSequences;
import io.counters.core.call.Subject;
import io.counters.core.call.Text;
import io.counters.core.latch.Latches;
import io.counters.core.sharded.ShardedCounters;
import io.counters.core.store.Keys;
import io.counters.core.write.Engine;
import io.counters.spi.Cell;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The admin of one namespace. */
record Admin(Engine engine, Subject namespace, IdSequences sequences, ShardedCounters sharded, Latches latches)
        implements CountersAdmin {
    @Override
    public Stream<String> list(CounterKind kind, String prefix) {
        engine.calls().checkOpen();
        Text.prefix(prefix);
        return switch (kind) {
            case ATOMIC_LONG -> names(Keys.Kind.LONG, prefix);
            case SHARDED_COUNTER -> names(Keys.Kind.SHARDED, prefix);
            case ID_SEQUENCE -> names(Keys.Kind.SEQUENCE, prefix);
            case LATCH -> latches.list(namespace, prefix);
        };
    }

    private Stream<String> names(Keys.Kind kind, String prefix) {
        return engine.cells()
                .list(namespace, "list", engine.keys().of(kind, prefix))
                .filter(cell -> !cell.isExpired(engine.context().now()))
                .map(cell -> Keys.address(cell).name());
    }

    @Override
    public LatchDescription describeLatch(String name) {
        return latches.describe(name);
    }

    @Override
    public void deleteAtomicLong(String name) {
        delete(Subject.of(CounterKind.ATOMIC_LONG, name), Keys.Kind.LONG);
    }

    @Override
    public void deleteIdSequence(String name) {
        delete(Subject.of(CounterKind.ID_SEQUENCE, name), Keys.Kind.SEQUENCE);
        sequences.forget(name);
    }

    private void delete(Subject subject, Keys.Kind kind) {
        engine.calls().blocking(subject, "delete", call -> {
            Optional<Cell> found = engine.cells().read(call, engine.keys().of(kind, subject.name()));
            found.ifPresent(cell -> engine.cells().delete(call, cell));
            return found;
        });
    }

    @Override
    public void deleteLatch(String name) {
        latches.delete(name);
    }

    @Override
    public CompletableFuture<Void> deleteShardedCounter(String name) {
        return sharded.delete(name);
    }

    @Override
    public CompletableFuture<Void> resetShardedCounter(String name) {
        return sharded.reset(name);
    }

    @Override
    public void setReadOnly(String name, boolean readOnly) {
        sharded.setReadOnly(name, readOnly);
    }

    @Override
    public long sweep() {
        Keys keys = engine.keys();
        return sweep(keys.prefix(Keys.Kind.LONG), this::removeIfExpired)
                + sweep(latches.ownPrefix(), this::removeIfExpired)
                + sweep(keys.prefix(Keys.Kind.SHARD), sharded::sweepShard)
                + sweep(keys.prefix(Keys.Kind.SHARDED), sharded::sweepHead)
                + sweep(keys.prefix(Keys.Kind.XDC_LATCH), latches::sweepHead)
                + sweep(keys.prefix(Keys.Kind.XDC_PART), latches::sweepPart)
                + engine.cells().reclaim(namespace, "sweep", keys.prefix());
    }

    private long sweep(String prefix, Predicate<Cell> removes) {
        return engine.cells().list(namespace, "sweep", prefix).filter(removes).count();
    }

    /** The listing may be old by now, so it is a fresh read that removes the cell. */
    private boolean removeIfExpired(Cell listed) {
        return listed.isExpired(engine.context().now())
                && engine.calls()
                        .blocking(
                                namespace,
                                "sweep",
                                call -> engine.cells().read(call, listed.key()).isEmpty());
    }
}
