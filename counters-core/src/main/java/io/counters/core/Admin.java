package io.counters.core;

import io.counters.CopyOptions;
import io.counters.CopyReport;
import io.counters.CounterDescription;
import io.counters.CounterKind;
import io.counters.Counters;
import io.counters.CountersAdmin;
import io.counters.LatchDescription;
import io.counters.LatchNotFoundException;
import io.counters.QuotaDescription;
import io.counters.core.atomic.IdSequences;
import io.counters.core.cleanup.Sweep;
import io.counters.core.copy.Copy;
import io.counters.core.copy.Namespaces;
import io.counters.core.copy.Side;
import io.counters.core.latch.Latches;
import io.counters.core.quota.Quotas;
import io.counters.core.sharded.ShardedCounters;
import io.counters.core.stock.StockHandle;
import io.counters.core.store.Expiry;
import io.counters.core.store.Keys;
import io.counters.core.text.Subject;
import io.counters.core.text.Text;
import io.counters.core.write.Engine;
import io.counters.spi.Cell;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The admin of one namespace. */
record Admin(
        Engine engine,
        Subject namespace,
        IdSequences sequences,
        ShardedCounters sharded,
        Latches latches,
        Quotas quotas)
        implements CountersAdmin {
    @Override
    public Stream<String> list(CounterKind kind, String prefix) {
        engine.calls().checkOpen();
        Text.prefix(prefix);
        return switch (kind) {
            case ATOMIC_LONG -> names(Keys.Kind.LONG, prefix);
            case SHARDED_COUNTER -> names(Keys.Kind.SHARDED, prefix);
            case ID_SEQUENCE -> names(Keys.Kind.SEQUENCE, prefix);
            case LATCH -> latches.list(prefix);
            case STOCK -> names(Keys.Kind.STOCK, prefix);
            case QUOTA -> names(Keys.Kind.QUOTA, prefix);
        };
    }

    private Stream<String> names(Keys.Kind kind, String prefix) {
        return engine.listings()
                .of(
                        "list",
                        engine.keys().of(kind, prefix),
                        cell -> Expiry.hasPassed(cell, engine.context().now())
                                ? Optional.empty()
                                : Optional.of(Keys.address(cell).name()));
    }

    @Override
    public Optional<CounterDescription> describe(CounterKind kind, String name) {
        Subject subject = Subject.of(kind, name);
        return switch (kind) {
            case ATOMIC_LONG -> describe(subject, Keys.Kind.LONG);
            case ID_SEQUENCE -> describe(subject, Keys.Kind.SEQUENCE);
            case STOCK -> StockHandle.asOfNow(engine, name).map(Summary::of);
            case QUOTA -> describeQuota(name).map(CounterDescription.class::cast);
            case SHARDED_COUNTER -> sharded.asOneCell(name).map(Summary::of);
            case LATCH -> {
                try {
                    yield Optional.of(Summary.of(latches.describe(name)));
                } catch (LatchNotFoundException e) {
                    yield Optional.empty();
                }
            }
        };
    }

    private Optional<CounterDescription> describe(Subject subject, Keys.Kind kind) {
        String key = engine.keys().of(kind, subject.name());
        return engine.calls()
                .blocking(subject, "describe", call -> engine.cells().read(call, key))
                .map(Summary::of);
    }

    @Override
    public LatchDescription describeLatch(String name) {
        return latches.describe(name);
    }

    @Override
    public Optional<QuotaDescription> describeQuota(String name) {
        return Quotas.describe(engine, name);
    }

    @Override
    public List<String> namespaces() {
        return Namespaces.of(engine);
    }

    @Override
    public void advanceIdSequence(String name, long next) {
        sequences.advance(name, next);
    }

    @Override
    public CopyReport copyTo(Counters target) {
        return copyTo(target, CopyOptions.defaults());
    }

    @Override
    public CopyReport copyTo(Counters target, CopyOptions options) {
        if (!(Objects.requireNonNull(target, "target") instanceof Client client
                && client.admin() instanceof Admin to)) {
            throw new IllegalArgumentException("The target of a copy must be a client from DistributedCounters, not a "
                    + target.getClass().getName() + "; if that wraps one, give the one that it wraps");
        }
        return new Copy(new Side(engine, namespace), new Side(to.engine, to.namespace), options, to.sequences::forget)
                .run();
    }

    @Override
    public void deleteAtomicLong(String name) {
        delete(Subject.of(CounterKind.ATOMIC_LONG, name), Keys.Kind.LONG);
    }

    @Override
    public void deleteStock(String name) {
        delete(Subject.of(CounterKind.STOCK, name), Keys.Kind.STOCK);
    }

    @Override
    public void deleteQuota(String name) {
        try {
            delete(Subject.of(CounterKind.QUOTA, name), Keys.Kind.QUOTA);
        } finally {
            quotas.forget(name);
        }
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
        return Sweep.run(engine, namespace, sharded, latches);
    }
}
