package io.counters.core.atomic;

import io.counters.AddResult;
import io.counters.AtomicLongOptions;
import io.counters.CounterKind;
import io.counters.CounterOutOfRangeException;
import io.counters.DistributedAtomicLong;
import io.counters.RecordedAdd;
import io.counters.core.call.Call;
import io.counters.core.store.Keys;
import io.counters.core.store.MarkedAdd;
import io.counters.core.text.Subject;
import io.counters.core.text.Text;
import io.counters.core.write.Draft;
import io.counters.core.write.Engine;
import io.counters.core.write.IfAbsent;
import io.counters.core.write.KeyedAdd;
import io.counters.core.write.Operation;
import io.counters.core.write.Value;
import io.counters.spi.NewCell;
import io.counters.spi.Snapshot;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Each method is one operation on one cell. */
public final class AtomicLongHandle implements DistributedAtomicLong {
    /** A keyed add's verdict, whose value cannot be read until the store has answered. */
    private record Counted(Value value, boolean repeated) {
        AddResult settled() {
            return new Added(value.get(), repeated);
        }
    }

    private record Added(long value, boolean repeated) implements AddResult {}

    private final Engine engine;
    private final Subject subject;
    private final String key;
    private final AtomicLongOptions options;

    public AtomicLongHandle(Engine engine, String name, AtomicLongOptions options) {
        this.engine = engine;
        this.subject = Subject.of(CounterKind.ATOMIC_LONG, name);
        this.key = engine.keys().of(Keys.Kind.LONG, name);
        this.options = Objects.requireNonNull(options, "options");
    }

    @Override
    public DistributedAtomicLong start() {
        return run(
                "start",
                call -> step(call, draft -> {
                    draft.requireCell();
                    return this;
                }));
    }

    @Override
    public long get() {
        return run("get", call -> step(call, Draft::value)).get();
    }

    @Override
    public long increment() {
        return add(1);
    }

    @Override
    public long decrement() {
        return add(-1);
    }

    @Override
    public long add(long delta) {
        return run("add", call -> adding(call, delta)).get();
    }

    @Override
    public long add(long delta, String idempotencyKey) {
        return addOnce(delta, idempotencyKey).value();
    }

    @Override
    public AddResult addOnce(long delta, String idempotencyKey) {
        KeyedAdd add = keyed(delta, idempotencyKey);
        return run("add", call -> adding(call, add)).settled();
    }

    @Override
    public long subtract(long delta) {
        if (delta != Long.MIN_VALUE) {
            return add(-delta);
        }
        // The one delta with no negative: it is added in two parts.
        return run(
                        "add",
                        call -> step(call, draft -> {
                            long max = options.maxValue();
                            if (max < 0 || !draft.within(Long.MIN_VALUE, max + Long.MIN_VALUE)) {
                                throw outOfRange(call, "subtracting " + delta);
                            }
                            draft.tryAdd(Long.MAX_VALUE);
                            draft.tryAdd(1);
                            return draft.value();
                        }))
                .get();
    }

    @Override
    public OptionalLong tryAdd(long delta) {
        return numberIn(run("try_add", call -> step(call, draft -> tryAdd(draft, delta)))
                .map(Value::get));
    }

    @Override
    public OptionalLong tryAdd(long delta, String idempotencyKey) {
        return numberIn(tryAddOnce(delta, idempotencyKey).map(AddResult::value));
    }

    private static OptionalLong numberIn(Optional<Long> result) {
        return result.map(OptionalLong::of).orElseGet(OptionalLong::empty);
    }

    @Override
    public Optional<AddResult> tryAddOnce(long delta, String idempotencyKey) {
        KeyedAdd add = keyed(delta, idempotencyKey);
        return run("try_add", call -> step(call, List.of(add.key()), draft -> tryAdd(draft, call, add)))
                .map(Counted::settled);
    }

    @Override
    public Optional<RecordedAdd> lookUp(String idempotencyKey) {
        Set<String> marks = Set.of(Text.key(idempotencyKey));
        return engine.calls().blocking(subject, "look_up", call -> {
            Instant now = engine.context().now();
            Optional<Snapshot> live = engine.cells()
                    .snapshot(call, key, marks)
                    .filter(found -> !found.cell().isExpired(now));
            if (live.isEmpty()) {
                IfAbsent.checkAllowed(call, options.createsIfAbsent());
            }
            return live.flatMap(found -> MarkedAdd.in(found, idempotencyKey, now));
        });
    }

    @Override
    public boolean compareAndSet(long expected, long value) {
        return run(
                "compare_and_set",
                call -> step(call, draft -> {
                    boolean equal = draft.within(expected, expected);
                    if (equal) {
                        set(draft, call, value);
                    }
                    return equal;
                }));
    }

    @Override
    public void set(long value) {
        getAndSet(value);
    }

    @Override
    public long getAndSet(long value) {
        return run("set", call -> step(call, draft -> set(draft, call, value))).get();
    }

    @Override
    public CompletableFuture<Long> addAsync(long delta) {
        return startAdd(call -> adding(call, delta), Value::get);
    }

    @Override
    public CompletableFuture<Long> addAsync(long delta, String idempotencyKey) {
        KeyedAdd add = keyed(delta, idempotencyKey);
        return startAdd(call -> adding(call, add), counted -> counted.value().get());
    }

    private <R> CompletableFuture<Long> startAdd(Function<Call, Operation<R>> add, Function<R, Long> value) {
        return engine.calls()
                .async(
                        subject,
                        "add",
                        call -> engine.queues()
                                .submit(call, key, add.apply(call))
                                .thenApply(value));
    }

    private <R> R run(String operation, Function<Call, Operation<R>> step) {
        return engine.calls().sync(subject, operation, call -> engine.queues().submit(call, key, step.apply(call)));
    }

    private <R> Operation<R> step(Call call, Function<Draft, R> body) {
        return step(call, List.of(), body);
    }

    private <R> Operation<R> step(Call call, List<String> marks, Function<Draft, R> body) {
        return Operation.of(marks, body, now -> {
            IfAbsent.checkAllowed(call, options.createsIfAbsent());
            Optional<Instant> expiry = options.expireAfterCreate().map(now::plus);
            return new IfAbsent.StartFrom<>(new NewCell(key, options.initialValue(), Map.of(), now, expiry));
        });
    }

    private KeyedAdd keyed(long delta, String idempotencyKey) {
        return new KeyedAdd(idempotencyKey, delta, options.keyRetention());
    }

    private Operation<Value> adding(Call call, long delta) {
        return step(call, draft -> tryAdd(draft, delta).orElseThrow(() -> outOfRange(call, "adding " + delta)));
    }

    private Operation<Counted> adding(Call call, KeyedAdd add) {
        return step(
                call,
                List.of(add.key()),
                draft -> tryAdd(draft, call, add).orElseThrow(() -> outOfRange(call, "adding " + add.delta())));
    }

    private Optional<Value> tryAdd(Draft draft, long delta) {
        return draft.tryAdd(delta, options.minValue(), options.maxValue())
                ? Optional.of(draft.value())
                : Optional.empty();
    }

    private Optional<Counted> tryAdd(Draft draft, Call call, KeyedAdd add) {
        if (add.isRepeat(draft, call)) {
            return Optional.of(new Counted(draft.markedResult(add.key()), true));
        }
        Optional<Value> result = tryAdd(draft, add.delta());
        if (result.isPresent()) {
            add.recordWithResult(draft);
        }
        return result.map(value -> new Counted(value, false));
    }

    /** A value beyond a bound is still allowed if it is no further out than the present one. */
    private Value set(Draft draft, Call call, long value) {
        if ((value > options.maxValue() && !draft.within(value, Long.MAX_VALUE))
                || (value < options.minValue() && !draft.within(Long.MIN_VALUE, value))) {
            throw outOfRange(call, "setting it to " + value);
        }
        Value before = draft.value();
        draft.set(value);
        return before;
    }

    private CounterOutOfRangeException outOfRange(Call call, String action) {
        return new CounterOutOfRangeException(call.describe(action + " would leave the range from " + options.minValue()
                + " to " + options.maxValue() + ", so nothing changed"));
    }

    @Override
    public String toString() {
        return subject.toString();
    }
}
