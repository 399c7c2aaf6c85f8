package io.counters.core.sharded;

import io.counters.CounterKind;
import io.counters.CounterNotFoundException;
import io.counters.CounterStatus;
import io.counters.ShardedCounter;
import io.counters.ShardedCounterOptions;
import io.counters.core.call.Call;
import io.counters.core.store.Keys;
import io.counters.core.text.Subject;
import io.counters.core.text.Text;
import io.counters.core.write.Engine;
import io.counters.core.write.Operation;
import io.counters.spi.Cache;
import io.counters.spi.Cell;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;

/** One client's sharded counters: their handles, and what the admin does to them. */
public final class ShardedCounters {
    private final Engine engine;
    private final SumCache cache;
    private final Clearing clearing;
    private final Expirations expirations;
    private final Routes routes;
    private final Adds adds;
    private final Sums sums;

    public ShardedCounters(Engine engine, Cache cache) {
        this.engine = engine;
        this.cache = new SumCache(engine, cache);
        this.clearing = new Clearing(engine, this.cache);
        this.expirations = new Expirations(engine, clearing);
        this.routes = new Routes(engine, clearing, expirations, this.cache);
        this.adds = new Adds(engine, routes, this.cache);
        this.sums = new Sums(engine, clearing, expirations, this.cache);
    }

    private ShardedCounters(Engine view, ShardedCounters client) {
        this.engine = view;
        this.cache = client.cache;
        this.clearing = client.clearing;
        this.expirations = client.expirations;
        this.routes = client.routes;
        this.adds = client.adds;
        this.sums = client.sums;
    }

    /** Returns the same counters, for the calls of a view. */
    public ShardedCounters through(Engine view) {
        return new ShardedCounters(view, this);
    }

    public ShardedCounter handle(String name, ShardedCounterOptions options) {
        return new ShardedHandle(
                engine,
                adds,
                sums,
                routes,
                clearing,
                expirations,
                subject(name),
                Objects.requireNonNull(options, "options"));
    }

    public Map<String, Long> sums(Subject namespace, Collection<String> names) {
        List<String> distinct = names.stream().map(Text::name).distinct().toList();
        return engine.calls().blocking(namespace, "sums", call -> sums.exact(call, distinct));
    }

    /** Returns the counter's head, with its sum as the value and with the latest write of any shard. */
    public Optional<Cell> asOneCell(String name) {
        return engine.calls().blocking(subject(name), "describe", call -> asOneCell(call, name));
    }

    private Optional<Cell> asOneCell(Call call, String name) {
        String key = Head.key(engine.keys(), name);
        Instant now = engine.context().now();
        Cell cell = engine.cells().read(call, key).orElse(null);
        if (cell == null) {
            return Optional.empty();
        }
        Head head = Head.of(cell);
        if (head.hasExpired(now)) {
            expirations.endOwn(call, Map.of(name, head));
            return Optional.empty();
        }
        long sum = sums.exact(call, List.of(name)).getOrDefault(name, 0L);
        List<String> keys = new ArrayList<>(head.shardKeys(engine.keys(), name));
        keys.add(key);
        Map<String, Cell> cells = engine.cells().read(call, keys);
        Cell later = cells.get(key);
        if (later == null
                || later.epoch() != cell.epoch()
                || Head.of(later).hasExpired(engine.context().now())) {
            // The sum may be that of the next counter of this name, or of none.
            return asOneCell(call, name);
        }
        Instant updatedAt = cells.values().stream()
                .map(Cell::updatedAt)
                .reduce(cell.updatedAt(), BinaryOperator.maxBy(Comparator.naturalOrder()));
        return Optional.of(new Cell(key, cell.epoch(), sum, Map.of(), cell.createdAt(), updatedAt, cell.expiresAt()));
    }

    public CompletableFuture<Void> delete(String name) {
        return clear(name, "delete", (call, head) -> CounterStatus.DELETING);
    }

    public CompletableFuture<Void> reset(String name) {
        return clear(name, "reset", (call, head) -> {
            if (head.status() == CounterStatus.READ_ONLY || head.status() == CounterStatus.DELETING) {
                throw head.notWritable(call);
            }
            return CounterStatus.RESETTING;
        });
    }

    private CompletableFuture<Void> clear(String name, String operation, BiFunction<Call, Head, CounterStatus> next) {
        Subject subject = subject(name);
        return engine.calls()
                .blocking(subject, operation, call -> changeStatus(call, next).map(head -> close(call, head)))
                .map(engine.calls()::forApplication)
                .orElseGet(() -> CompletableFuture.completedFuture(null));
    }

    /** Shuts the writers out, and returns the removal, which goes ahead even if that fails. */
    private CompletableFuture<Void> close(Call call, Head head) {
        cache.forget(call.subject().name());
        try {
            seal(call, head);
        } catch (RuntimeException e) {
            clearing.takeUp(call.subject(), head);
            throw e;
        }
        return clearing.finish(call.subject(), head);
    }

    public void setReadOnly(String name, boolean readOnly) {
        engine.calls().blocking(subject(name), "set_read_only", call -> {
            Head head = changeStatus(call, (same, found) -> {
                        if (found.isClearing()) {
                            throw found.notWritable(call);
                        }
                        return readOnly ? CounterStatus.READ_ONLY : CounterStatus.AVAILABLE;
                    })
                    .orElseThrow(() -> new CounterNotFoundException(
                            call.describe("it was never created, has expired or was deleted; add to it first")));
            if (readOnly) {
                seal(call, head);
            }
            return head;
        });
    }

    private void seal(Call call, Head head) {
        new Seals(engine).seal(call, Map.of(call.subject().name(), head));
    }

    /** Returns the head after the change, or nothing if the counter is absent or has expired. It blocks. */
    private Optional<Head> changeStatus(Call call, BiFunction<Call, Head, CounterStatus> next) {
        String name = call.subject().name();
        Instant now = engine.context().now();
        Operation<Optional<Head>> change = Head.ifPresent((head, draft) -> {
            CounterStatus status = head.hasExpired(now) ? head.status() : next.apply(call, head);
            if (status != head.status()) {
                head.moveTo(status, draft);
            }
        });
        Optional<Head> found = engine.calls()
                .join(
                        call,
                        engine.queues()
                                .submit(call, Head.key(engine.keys(), name), change)
                                .whenComplete((head, failure) -> routes.forget(name)));
        if (found.isPresent() && found.get().hasExpired(now)) {
            expirations.endOwn(call, Map.of(name, found.get()));
            return Optional.empty();
        }
        return found;
    }

    /** Finishes an expiry, reset or deletion, of whichever site, and returns whether the head went. */
    public boolean sweepHead(Cell cell) {
        Head listed = Head.of(cell);
        Instant now = engine.context().now();
        if (!listed.isClearing() && !listed.hasExpired(now)) {
            return false;
        }
        Subject subject = subject(Keys.address(cell).name());
        return engine.calls()
                .sync(
                        subject,
                        "sweep",
                        call -> declaredIfExpired(call, listed, now)
                                .thenCompose(found -> found.map(head -> clearing.finish(subject, head)
                                                .thenApply(done -> head.status() == CounterStatus.DELETING))
                                        .orElseGet(() -> CompletableFuture.completedFuture(false))));
    }

    /** Removes a shard whose generation is over, and returns whether it did. An expired head that {@code mayEnd} is over. */
    public boolean sweepShard(Cell shard, Predicate<Cell> mayEnd) {
        String name = Keys.address(shard).name();
        Instant now = engine.context().now();
        return engine.calls().blocking(subject(name), "sweep", call -> {
            // The head is read after the shard was, and a generation never comes back.
            boolean counts = engine.cells()
                    .read(call, Head.key(engine.keys(), name))
                    .filter(cell -> Head.of(cell).owns(shard))
                    .flatMap(cell -> mayEnd.test(cell)
                            ? engine.calls().join(call, declaredIfExpired(call, Head.of(cell), now))
                            : Optional.of(Head.of(cell)))
                    .filter(head -> !head.isClearing())
                    .isPresent();
            if (!counts) {
                engine.cells().delete(call, shard);
            }
            return !counts;
        });
    }

    /** No shard or head may go for its expiry until the head says so. Gives nothing if the head has gone meanwhile. */
    private CompletableFuture<Optional<Head>> declaredIfExpired(Call call, Head head, Instant now) {
        return head.hasExpired(now) && !head.declaredExpired()
                ? expirations.declare(call, call.subject().name(), head)
                : CompletableFuture.completedFuture(Optional.of(head));
    }

    private static Subject subject(String name) {
        return Subject.of(CounterKind.SHARDED_COUNTER, name);
    }
}
