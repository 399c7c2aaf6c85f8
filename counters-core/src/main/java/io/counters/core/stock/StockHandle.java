package io.counters.core.stock;

import io.counters.CounterKind;
import io.counters.CounterNotFoundException;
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
                        call -> stock.reading(call, List.of(), StockDraft::level)
                                .thenCompose(level -> engine.reads().read(call, stock.key)));
    }

    @Override
    public Stock start() {
        write("start", List.of(), StockDraft::start);
        return this;
    }

    @Override
    public StockLevel level() {
        return engine.calls().sync(subject, "level", call -> reading(call, List.of(), StockDraft::level));
    }

    @Override
    public boolean add(long amount, String idempotencyKey) {
        if (amount == 0) {
            throw new IllegalArgumentException("The amount to add to " + subject + " must not be zero");
        }
        KeyedAdd add = new KeyedAdd(idempotencyKey, amount, options.keyRetention());
        return write("add", List.of(StockDraft.markOf(add)), stock -> stock.add(add));
    }

    @Override
    public Hold hold(String id, long amount, Duration time) {
        if (amount <= 0) {
            throw new IllegalArgumentException(
                    "The amount to hold of " + subject + " must be positive, but is " + amount);
        }
        long duration = holdMillis(time);
        List<String> marks = marksOf(id);
        return write("hold", marks, stock -> stock.hold(id, marks, amount, duration));
    }

    @Override
    public Hold confirm(String id) {
        List<String> marks = marksOf(id);
        return write("confirm", marks, stock -> stock.confirm(id, marks));
    }

    @Override
    public Hold release(String id) {
        List<String> marks = marksOf(id);
        return write("release", marks, stock -> stock.release(id, marks));
    }

    @Override
    public Hold extend(String id, Duration time) {
        long duration = holdMillis(time);
        List<String> marks = marksOf(id);
        return write("extend", marks, stock -> stock.extend(id, marks, duration));
    }

    @Override
    public Hold lookUp(String id) {
        List<String> marks = marksOf(id);
        return engine.calls().sync(subject, "look_up", call -> reading(call, marks, stock -> stock.lookUp(marks)));
    }

    private static List<String> marksOf(String id) {
        return HoldMarks.names(Text.checked("A hold's id", id, MAX_ID_BYTES));
    }

    private long holdMillis(Duration time) {
        if (Objects.requireNonNull(time, "time").compareTo(SHORTEST_HOLD) < 0 || time.compareTo(LONGEST_HOLD) > 0) {
            throw new IllegalArgumentException("The time of a hold on " + subject + " must be from 1 ms to "
                    + LONGEST_HOLD.toDays() + " days, but is " + time);
        }
        // Rounded up, since a hold must not lapse early.
        return time.plusMillis(1).minusNanos(1).toMillis();
    }

    private <R> R write(String operation, List<String> marks, Function<StockDraft, R> rule) {
        return engine.calls()
                .sync(
                        subject,
                        operation,
                        call -> engine.queues().submit(call, key, new StockOperation<>(call, marks, rule, false)));
    }

    /** A read stores the lapses that it finds, which is safe to lose or repeat. */
    private <R> CompletableFuture<R> reading(Call call, List<String> marks, Function<StockDraft, R> rule) {
        return engine.queues().prepare(call, key, new StockOperation<>(call, marks, rule, true));
    }

    @Override
    public String toString() {
        return subject.toString();
    }

    private final class StockOperation<R> implements Operation<R> {
        private final Call call;
        private final List<String> marks;
        private final Function<StockDraft, R> rule;
        private final boolean reads;

        StockOperation(Call call, List<String> marks, Function<StockDraft, R> rule, boolean reads) {
            this.call = call;
            this.marks = marks;
            this.rule = rule;
            this.reads = reads;
        }

        @Override
        public R apply(Draft draft) {
            boolean mayWrite = !reads || engine.site().equals(Site.ofStamp(draft.attribute(Site.STAMP)));
            StockDraft stock = new StockDraft(draft, call, mayWrite);
            R result = rule.apply(stock);
            stock.store();
            return result;
        }

        @Override
        public IfAbsent<R> ifAbsent(Instant now) {
            if (!options.createsIfAbsent()) {
                throw new CounterNotFoundException(call.describe(
                        "it was never created or was deleted; create it through a handle without mustExist()"));
            }
            return new IfAbsent.StartFrom<>(new NewCell(
                    key,
                    options.initialAmount(),
                    StockDraft.firstAttributes(options.keyRetention().toMillis()),
                    now,
                    Optional.empty()));
        }

        @Override
        public List<String> marks() {
            return marks;
        }

        @Override
        public boolean takesTurns() {
            return true;
        }
    }
}
