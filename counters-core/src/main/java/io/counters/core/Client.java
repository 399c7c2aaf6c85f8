package io.counters.core;

import io.counters.AtomicLongOptions;
import io.counters.ConnectionState;
import io.counters.Counters;
import io.counters.CountersAdmin;
import io.counters.CountersException;
import io.counters.DistributedAtomicLong;
import io.counters.DistributedCountDownLatch;
import io.counters.DistributedCountUpDownLatch;
import io.counters.IdSequence;
import io.counters.LatchOptions;
import io.counters.Quota;
import io.counters.QuotaOptions;
import io.counters.ShardedCounter;
import io.counters.ShardedCounterOptions;
import io.counters.Stock;
import io.counters.StockOptions;
import io.counters.Subscription;
import io.counters.core.atomic.AtomicLongHandle;
import io.counters.core.atomic.IdSequences;
import io.counters.core.atomic.Values;
import io.counters.core.latch.Latches;
import io.counters.core.quota.Quotas;
import io.counters.core.sharded.ShardedCounters;
import io.counters.core.stock.StockHandle;
import io.counters.core.text.Subject;
import io.counters.core.write.Engine;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** A client, or a view of one with another timeout. */
final class Client implements Counters {
    private final Engine engine;
    private final Subject namespace;
    private final LatchOptions latchDefaults;
    private final IdSequences sequences;
    private final ShardedCounters sharded;
    private final Latches latches;
    private final Quotas quotas;
    private final Runnable onClose;

    Client(
            Engine engine,
            Subject namespace,
            LatchOptions latchDefaults,
            IdSequences sequences,
            ShardedCounters sharded,
            Latches latches,
            Quotas quotas,
            Runnable onClose) {
        this.engine = engine;
        this.namespace = namespace;
        this.latchDefaults = latchDefaults;
        this.sequences = sequences;
        this.sharded = sharded;
        this.latches = latches;
        this.quotas = quotas;
        this.onClose = onClose;
    }

    @Override
    public Counters withTimeout(Duration timeout) {
        Engine view = engine.withTimeout(Settings.checked("The timeout", timeout));
        return new Client(
                view,
                namespace,
                latchDefaults,
                sequences.through(view),
                sharded.through(view),
                latches.through(view),
                quotas,
                () -> {});
    }

    @Override
    public Map<String, Long> values(Collection<String> names) {
        return Values.read(engine, namespace, names);
    }

    @Override
    public DistributedAtomicLong atomicLong(String name) {
        return atomicLong(name, AtomicLongOptions.defaults());
    }

    @Override
    public DistributedAtomicLong atomicLong(String name, long initialValue) {
        return atomicLong(name, AtomicLongOptions.defaults().withInitialValue(initialValue));
    }

    @Override
    public DistributedAtomicLong atomicLong(String name, AtomicLongOptions options) {
        return new AtomicLongHandle(engine, name, options);
    }

    @Override
    public ShardedCounter shardedCounter(String name) {
        return shardedCounter(name, ShardedCounterOptions.defaults());
    }

    @Override
    public ShardedCounter shardedCounter(String name, ShardedCounterOptions options) {
        return sharded.handle(name, options);
    }

    @Override
    public Map<String, Long> sums(Collection<String> names) {
        return sharded.sums(namespace, names);
    }

    @Override
    public Stock stock(String name) {
        return stock(name, StockOptions.defaults());
    }

    @Override
    public Stock stock(String name, StockOptions options) {
        return new StockHandle(engine, name, options);
    }

    @Override
    public Quota quota(String name, QuotaOptions options) {
        return quotas.handle(engine, name, options);
    }

    @Override
    public IdSequence idSequence(String name, int blockSize) {
        return sequences.handle(name, blockSize);
    }

    @Override
    public DistributedCountDownLatch createCountDownLatch(String name, long count) {
        return createCountDownLatch(name, count, latchDefaults);
    }

    @Override
    public DistributedCountDownLatch createCountDownLatch(String name, long count, LatchOptions options) {
        return latches.createCountDown(name, count, options, false);
    }

    @Override
    public DistributedCountDownLatch getOrCreateCountDownLatch(String name, long count) {
        return getOrCreateCountDownLatch(name, count, latchDefaults);
    }

    @Override
    public DistributedCountDownLatch getOrCreateCountDownLatch(String name, long count, LatchOptions options) {
        return latches.createCountDown(name, count, options, true);
    }

    @Override
    public DistributedCountDownLatch getCountDownLatch(String name) {
        return latches.countDown(name);
    }

    @Override
    public DistributedCountUpDownLatch getOrCreateCountUpDownLatch(String name) {
        return latches.createUpDown(name, OptionalLong.empty(), latchDefaults);
    }

    @Override
    public DistributedCountUpDownLatch getOrCreateCountUpDownLatch(String name, long count) {
        return getOrCreateCountUpDownLatch(name, count, latchDefaults);
    }

    @Override
    public DistributedCountUpDownLatch getOrCreateCountUpDownLatch(String name, long count, LatchOptions options) {
        return latches.createUpDown(name, OptionalLong.of(count), options);
    }

    @Override
    public DistributedCountUpDownLatch getCountUpDownLatch(String name) {
        return latches.upDown(name);
    }

    @Override
    public CountersAdmin admin() {
        return new Admin(engine, namespace, sequences, sharded, latches, quotas);
    }

    @Override
    public ConnectionState connectionState() {
        return engine.health().state();
    }

    @Override
    public Subscription onConnectionState(Consumer<ConnectionState> listener) {
        return engine.requests().onState(listener);
    }

    @Override
    public Subscription onBackgroundError(Consumer<CountersException> listener) {
        return engine.health().onError(listener);
    }

    @Override
    public void close() {
        onClose.run();
    }

    @Override
    public String toString() {
        return "Counters of " + namespace + " on " + engine.context().location();
    }
}
