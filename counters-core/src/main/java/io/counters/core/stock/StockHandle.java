package io.counters.core.stock;

import io.counters.CounterKind;
import io.counters.Hold;
import io.counters.Stock;
import io.counters.StockLevel;
import io.counters.StockOptions;
import io.counters.core.call.Call;
import io.counters.core.store.Keys;
import io.counters.core.store.Site;
import io.counters.core.text.Subject;
import io.counters.core.text.Text;
import io.counters.core.write.Draft;
import io.counters.core.write.Engine;
import io.counters.core.write.IfAbsent;
import io.counters.core.write.KeyedAdd;
import io.counters.core.write.Operation;
import io.counters.spi.Cell;
import io.counters.spi.NewCell;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Each method checks its input, and runs one rule of {@link StockDraft} as one operation on one cell. */
public final class StockHandle implements Stock {
    private static final int MAX_ID_BYTES = 256;
    private static final Duration SHORTEST_HOLD = Duration.ofMillis(1);
    private static final Duration LONGEST_HOLD = Duration.ofDays(30);

    private final Engine engine;
    private final Subject subject;
    private final String key;
    private final StockOptions options;

    public StockHandle(Engine engine, String name, StockOptions options) {
        this.engine = engine;
        this.subject = Subject.of(CounterKind.STOCK, name);
        this.key = engine.keys().of(Keys.Kind.STOCK, name);
        this.options = Objects.requireNonNull(options, "options");
    }

    /** Returns the stock's cell for a description, once what is due has been given back as by {@link #level}. */
    public static Optional<Cell> asOfNow(Engine engine, String name) {
        StockHandle stock = new StockHandle(engine, name, StockOptions.defaults());
        return engine.calls()
                .sync(
                        stock.subject,
                        "describe",
                        call -> stock.submitRule(call, Access.READ, List.of(), StockDraft::level)
                                .thenCompose(level -> engine.reads().read(call, stock.key)));
    }

    @Override
    public Stock start() {
        // It stores no lapse, since an application that starts at another site must not take the stock over.
        engine.calls()
                .sync(
                        subject,
                        "start",
                        call -> engine.queues().submit(call, key, Operation.open(now -> blank(call, now))));
        return this;
    }

    @Override
    public StockLevel level() {
        return run("level", Access.READ, List.of(), StockDraft::level);
    }

    @Override
    public boolean add(long amount, String idempotencyKey) {
        if (amount == 0) {
            throw new IllegalArgumentException("The amount to add to " + subject + " must not be zero");
        }
        KeyedAdd add = new KeyedAdd(idempotencyKey, amount, options.keyRetention());
        return run("add", Access.WRITE, List.of(StockDraft.markOf(add)), stock -> stock.add(add));
    }

    @Override
    public Hold hold(String id, long amount, Duration time) {
        if (amount <= 0) {
            throw new IllegalArgumentException(
                    "The amount to hold of " + subject + " must be positive, but is " + amount);
        }
        long duration = holdMillis(time);
        return onHold("hold", id, Access.WRITE, (stock, hold) -> stock.hold(hold, amount, duration));
    }

    @Override
    public Hold confirm(String id) {
        return onHold("confirm", id, Access.WRITE, StockDraft::confirm);
    }

    @Override
    public Hold release(String id) {
        return onHold("release", id, Access.WRITE, StockDraft::release);
    }

    @Override
    public Hold extend(String id, Duration time) {
        long duration = holdMillis(time);
        HoldId hold = checked(id).withExtensions();
        return run("extend", Access.WRITE, hold.marks(), stock -> stock.extend(hold, duration));
    }

    @Override
    public Hold lookUp(String id) {
        return onHold("look_up", id, Access.READ, StockDraft::lookUp);
    }

    private static HoldId checked(String id) {
        return new HoldId(Text.checked("A hold's id", id, MAX_ID_BYTES), 0);
    }

    private long holdMillis(Duration time) {
        if (Objects.requireNonNull(time, "time").compareTo(SHORTEST_HOLD) < 0 || time.compareTo(LONGEST_HOLD) > 0) {
            throw new IllegalArgumentException("The time of a hold on " + subject + " must be from 1 ms to "
                    + LONGEST_HOLD.toDays() + " days, but is " + time);
        }
        // Rounded up, since a hold must not lapse early.
        return time.plusMillis(1).minusNanos(1).toMillis();
    }

    private <R> R run(String operation, Access access, List<String> marks, Function<StockDraft, R> rule) {
        return engine.calls().sync(subject, operation, call -> submitRule(call, access, marks, rule));
    }

    /** Tries without the marks of extensions first. If it may need them, that try writes nothing. */
    private Hold onHold(String operation, String id, Access access, BiFunction<StockDraft, HoldId, Hold> rule) {
        HoldId plain = checked(id);
        return engine.calls().sync(subject, operation, call -> {
            Function<Draft, Optional<Hold>> unlessExtended = draft -> HoldMarks.mayBeExtended(draft, plain)
                    ? Optional.empty()
                    : Optional.of(open(draft, call, access).run(stock -> rule.apply(stock, plain)));
            return submit(call, access, plain.marks(), unlessExtended).thenCompose(result -> {
                if (result.isPresent()) {
                    return CompletableFuture.completedFuture(result.get());
                }
                HoldId extended = plain.withExtensions();
                return submitRule(call, access, extended.marks(), stock -> rule.apply(stock, extended));
            });
        });
    }

    private <R> CompletableFuture<R> submitRule(
            Call call, Access access, List<String> marks, Function<StockDraft, R> rule) {
        return submit(call, access, marks, draft -> open(draft, call, access).run(rule));
    }

    private StockDraft open(Draft draft, Call call, Access access) {
        boolean mayWrite = access == Access.WRITE || engine.site().equals(Site.ofStamp(draft.attribute(Site.STAMP)));
        return new StockDraft(draft, call, mayWrite);
    }

    private <R> CompletableFuture<R> submit(Call call, Access access, List<String> marks, Function<Draft, R> body) {
        Operation<R> operation = new StockOperation<>(marks, body, now -> blank(call, now));
        return access == Access.READ
                ? engine.queues().prepare(call, key, operation)
                : engine.queues().submit(call, key, operation);
    }

    private NewCell blank(Call call, Instant now) {
        IfAbsent.checkAllowed(call, options.createsIfAbsent());
        return new NewCell(
                key,
                options.initialAmount(),
                StockDraft.firstAttributes(options.keyRetention().toMillis()),
                now,
                Optional.empty());
    }

    @Override
    public String toString() {
        return subject.toString();
    }

    private enum Access {
        /** Writes only lapses, which are safe to lose or repeat, and only at the stock's own site. */
        READ,
        WRITE
    }

    private record StockOperation<R>(List<String> marks, Function<Draft, R> body, Function<Instant, NewCell> blank)
            implements Operation<R> {
        @Override
        public R apply(Draft draft) {
            return body.apply(draft);
        }

        @Override
        public IfAbsent<R> ifAbsent(Instant now) {
            return new IfAbsent.StartFrom<>(blank.apply(now));
        }

        @Override
        public boolean takesTurns() {
            return true;
        }
    }
}
