package io.counters.simulation;

import io.counters.OutcomeUnknownException;
import io.counters.StoreUnavailableException;
import io.counters.Subscription;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Deadline;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Page;
import io.counters.spi.Reclaimed;
import io.counters.spi.Snapshot;
import io.counters.spi.Store;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** One client's faulty network. A {@link Deadline} is in real time, so a request has a fixed patience instead. */
final class Link implements Store {
    /** No request arrives later than this after it was sent. */
    static final int LONGEST_DELAY_MILLIS = 300;

    private static final int PATIENCE_MILLIS = 25;
    private static final long PATIENCE = TimeUnit.MILLISECONDS.toNanos(PATIENCE_MILLIS);

    private final Timeline timeline;
    private final Dice dice;
    private final Server server;
    private long cutOffUntil;

    Link(World world) {
        timeline = world.timeline;
        dice = world.dice;
        server = world.server;
    }

    /** Requests are lost, or applied and not answered, for this long. */
    void cutOff(long nanos) {
        cutOffUntil = timeline.now() + nanos;
    }

    private <T> T send(Supplier<T> request) {
        var reply = new CompletableFuture<T>();
        try {
            // A client that has crashed sends nothing more.
            timeline.await(CompletableFuture.completedFuture(null), 0);
            if (dice.strikes(Fault.REQUEST_REFUSED)) {
                throw new StoreUnavailableException("refused");
            }
            if (timeline.now() >= cutOffUntil && !dice.strikes(Fault.REQUEST_LOST)) {
                long delay = dice.upToMillis(dice.strikes(Fault.REQUEST_DELAYED) ? lateness() : 2);
                timeline.after(delay, () -> arrive(request, reply));
            }
            timeline.await(reply, PATIENCE);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (!reply.isDone()) {
            throw new OutcomeUnknownException("no reply");
        }
        return reply.join();
    }

    private <T> void arrive(Supplier<T> request, CompletableFuture<T> reply) {
        T answer = request.get();
        boolean duplicated = dice.strikes(Fault.REQUEST_DUPLICATED);
        if (duplicated) {
            timeline.after(dice.upToMillis(lateness()), () -> {
                var unused = request.get();
            });
        }
        // A store may report a refusal only if no other copy of the request is on its way.
        boolean inDoubt = duplicated && answer instanceof Outcome.Refused;
        if (!inDoubt && timeline.now() >= cutOffUntil && !dice.strikes(Fault.REPLY_LOST)) {
            long delay = dice.upToMillis(dice.strikes(Fault.REPLY_SLOW) ? PATIENCE_MILLIS : 2);
            timeline.after(delay, () -> reply.complete(answer));
        }
    }

    private int lateness() {
        return dice.oneIn(3) ? LONGEST_DELAY_MILLIS / 2 : 2 * PATIENCE_MILLIS;
    }

    @Override
    public Cell create(NewCell cell, Deadline deadline) {
        return send(() -> server.create(cell));
    }

    @Override
    public Outcome apply(Change change, Deadline deadline) {
        return dice.strikes(Fault.WRITE_CONFLICT) ? send(Outcome.Conflict::new) : send(() -> server.apply(change));
    }

    @Override
    public Map<String, Cell> read(Set<String> keys, Deadline deadline) {
        List<String> all = new ArrayList<>(keys);
        if (all.size() < 2 || !dice.strikes(Fault.READ_TORN)) {
            return readAtOnce(all);
        }
        Collections.rotate(all, dice.between(0, all.size()));
        int cut = dice.between(1, all.size() - 1);
        Map<String, Cell> cells = readAtOnce(all.subList(0, cut));
        cells.putAll(readAtOnce(all.subList(cut, all.size())));
        return cells;
    }

    private Map<String, Cell> readAtOnce(List<String> keys) {
        return send(() -> {
            Map<String, Cell> cells = new LinkedHashMap<>();
            keys.forEach(key -> server.peek(key).ifPresent(cell -> cells.put(key, cell)));
            return cells;
        });
    }

    @Override
    public Optional<Snapshot> snapshot(String key, Set<String> marks, Deadline deadline) {
        return send(() -> server.store.snapshot(key, marks, deadline));
    }

    @Override
    public Page<Cell> cells(String prefix, Optional<String> cursor, Deadline deadline) {
        return send(() -> new Page<>(server.cells(prefix), Optional.empty()));
    }

    @Override
    public Page<Mark> marks(String key, long epoch, Optional<String> cursor, Deadline deadline) {
        return send(() -> server.store.marks(key, epoch, cursor, deadline));
    }

    @Override
    public boolean remove(String key, long epoch, Deadline deadline) {
        return send(() -> server.remove(key, epoch));
    }

    @Override
    public Reclaimed reclaim(String prefix, Instant now, Optional<String> cursor, Deadline deadline) {
        return send(() -> server.store.reclaim(prefix, now, cursor, deadline));
    }

    @Override
    public Optional<Subscription> watch(String key, Runnable onChange) {
        if (!server.canWatch) {
            return Optional.empty();
        }
        return Optional.of(server.watch(key, () -> {
            if (!dice.strikes(Fault.SIGNAL_LOST)) {
                timeline.after(dice.upToMillis(2), onChange);
            }
        }));
    }

    @Override
    public boolean comparesAndSwaps() {
        return server.comparesAndSwaps;
    }

    @Override
    public String scheme() {
        return "simulated";
    }

    @Override
    public String location() {
        return "simulated:";
    }

    @Override
    public void close() {}
}
