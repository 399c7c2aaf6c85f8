package io.counters.simulation;

import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.Subscription;
import io.counters.core.store.Keys;
import io.counters.history.Violation;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Deadline;
import io.counters.spi.ItemResult;
import io.counters.spi.Lookup;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Page;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.ScanListener;
import io.counters.spi.Snapshot;
import io.counters.spi.Store;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** One client's faulty network. A {@link Deadline} is in real time, so a request has a fixed patience instead. */
final class Link implements Store {
    /** No request arrives later than this after it was sent. */
    static final int LONGEST_DELAY_MILLIS = 300;

    static final int PATIENCE_MILLIS = 25;
    private static final long PATIENCE = TimeUnit.MILLISECONDS.toNanos(PATIENCE_MILLIS);

    /** A change was planned after the one before it on its cell was sent, and before it was sent itself. */
    private record Planning(long from, long to) {}

    private final Map<ChangeId, Planning> plannings = new HashMap<>();
    private final Map<String, Long> lastSent = new HashMap<>();
    private final World world;
    private final Timeline timeline;
    private final Dice dice;
    private final Store server;
    private Consumer<String> onListing = prefix -> {};
    private Runnable aroundRequests = () -> {};
    private long cutOffUntil;
    private long changeDelay;
    private boolean severed;
    private int failures;
    private boolean probeFailed;

    Link(World world, Store server) {
        this.world = world;
        timeline = world.timeline;
        dice = world.dice;
        this.server = server;
    }

    /** Nothing more is sent, and no reply is heard. */
    void sever() {
        severed = true;
    }

    /** Returns how many requests have failed. */
    int failures() {
        return failures;
    }

    /** Returns whether the client's probe has failed, with no reply of any kind since. */
    boolean probeFailed() {
        return probeFailed;
    }

    /** Requests are lost, or applied and not answered, for this long. */
    void cutOff(long nanos) {
        cutOffUntil = Math.max(cutOffUntil, timeline.now() + nanos);
    }

    /** Each change takes this much longer to arrive, so that more can happen between its plan and its effect. */
    void slowChanges(long nanos) {
        changeDelay = nanos;
    }

    /** Tells the listener the prefix of each page of cells that is asked for. */
    void onListing(Consumer<String> listener) {
        onListing = listener;
    }

    /** Runs the action, which may block, before each request is sent and after each wait for a reply. */
    void aroundRequests(Runnable action) {
        aroundRequests = action;
    }

    /** Returns whether this link sent the change behind a write, and it may have been planned during this call. */
    boolean mayCarry(Write write, TracedCall call) {
        Planning planning = plannings.get(write.change());
        return planning != null
                && planning.to() >= call.began.nanos()
                && (call.ended == null || planning.from() <= call.ended.nanos());
    }

    private void noteSent(Change change) {
        if (!change.fence()) {
            plannings.put(ChangeId.of(change), new Planning(lastSent.getOrDefault(change.key(), 0L), timeline.now()));
            lastSent.put(change.key(), timeline.now());
        }
    }

    private <T> T send(Supplier<T> request) {
        return send(0, request, Optional::of);
    }

    /** {@code ifDuplicated} gives what may be reported of an answer while another copy of the request is on its way. */
    private <T> T send(long extraDelay, Supplier<T> request, Function<T, Optional<T>> ifDuplicated) {
        aroundRequests.run();
        if (severed) {
            throw new StoreRejectedException("crashed");
        }
        if (dice.strikes(Fault.REQUEST_REFUSED)) {
            failures++;
            throw new StoreUnavailableException("refused");
        }
        var reply = new CompletableFuture<T>();
        if (timeline.now() >= cutOffUntil && !dice.strikes(Fault.REQUEST_LOST)) {
            long delay = dice.upToMillis(dice.strikes(Fault.REQUEST_DELAYED) ? lateness() : 2);
            timeline.after(extraDelay + delay, () -> arrive(request, ifDuplicated, reply));
        }
        await(reply, PATIENCE);
        if (severed || !reply.isDone()) {
            failures++;
            throw new OutcomeUnknownException("no reply");
        }
        probeFailed = false;
        return reply.join();
    }

    private void await(CompletableFuture<?> reply, long nanos) {
        try {
            timeline.await(reply, nanos);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        aroundRequests.run();
    }

    private <T> void arrive(Supplier<T> request, Function<T, Optional<T>> ifDuplicated, CompletableFuture<T> reply) {
        T answer = request.get();
        boolean duplicated = dice.strikes(Fault.REQUEST_DUPLICATED);
        if (duplicated) {
            timeline.after(dice.upToMillis(lateness()), () -> {
                var unused = request.get();
            });
        }
        Optional<T> reported = duplicated ? ifDuplicated.apply(answer) : Optional.of(answer);
        if (reported.isPresent() && timeline.now() >= cutOffUntil && !dice.strikes(Fault.REPLY_LOST)) {
            long delay = dice.upToMillis(dice.strikes(Fault.REPLY_SLOW) ? PATIENCE_MILLIS : 2);
            timeline.after(delay, () -> reply.complete(reported.get()));
        }
    }

    /** A store may report a refusal only if no other copy of the request is on its way. */
    private static <T> Optional<T> unlessRefusal(T answer) {
        return answer instanceof Outcome.Refused ? Optional.empty() : Optional.of(answer);
    }

    /** Fails a request that needs this cell, if its trouble stands in the way. */
    private void reach(String key, boolean writes) {
        Troubles.Kind trouble = world.troubles.of(key);
        if (trouble == Troubles.Kind.DAMAGED) {
            throw new StoreRejectedException("damaged");
        } else if (trouble == Troubles.Kind.OUT_OF_REACH) {
            await(new CompletableFuture<>(), PATIENCE);
            failures++;
            throw new OutcomeUnknownException("out of reach");
        } else if (trouble == Troubles.Kind.LOCKED && writes) {
            failures++;
            throw new StoreUnavailableException("locked");
        }
    }

    /** Sends a batch, whose items meet faults of their own as well as those of the request. */
    private <I, T> List<ItemResult<T>> sendAll(
            List<I> items,
            Function<I, String> keyOf,
            Optional<T> conflict,
            Function<List<I>, List<ItemResult<T>>> request) {
        if (items.stream().map(keyOf).distinct().count() < items.size()) {
            timeline.fail(new Violation("A batch names a cell twice: " + items));
        }
        long began = timeline.now();
        List<ItemFate> fates = new ArrayList<>();
        List<I> arriving = new ArrayList<>();
        List<I> delayed = new ArrayList<>();
        for (I item : items) {
            String key = keyOf.apply(item);
            ItemFate fate =
                    ItemFate.draw(dice, world.troubles.of(key), !(item instanceof Lookup), conflict.isPresent());
            fates.add(fate);
            if (fate.arrivesWithBatch()) {
                arriving.add(item);
            } else if (fate == ItemFate.DELAYED) {
                delayed.add(item);
            }
            world.reachedIf(Keys.Kind.SHARD.includes(key), RarePath.SHARDS_BATCHED);
            world.reachedIf(Keys.Kind.XDC_PART.includes(key), RarePath.XDC_PARTS_BATCHED);
        }
        Iterator<ItemResult<T>> answers = send(
                        conflict.isPresent() ? changeDelay : 0,
                        () -> {
                            delayed.forEach(item -> deliverLate(() -> request.apply(List.of(item))));
                            delayed.clear();
                            return request.apply(arriving);
                        },
                        all -> Optional.of(all.stream()
                                .map(each -> unlessRefusal(each.get()).isPresent() ? each : Link.<T>unknown())
                                .toList()))
                .iterator();
        List<ItemResult<T>> results = new ArrayList<>();
        for (ItemFate fate : fates) {
            results.add(resultOf(fate, fate.arrivesWithBatch() ? answers.next() : unknown(), conflict));
        }
        if (fates.contains(ItemFate.OUT_OF_REACH)) {
            world.reached(RarePath.BATCH_HELD_UP_BY_ONE_CELL);
            await(new CompletableFuture<>(), began + PATIENCE - timeline.now());
        }
        long failed =
                results.stream().filter(ItemResult.Failed.class::isInstance).count();
        failures += failed == results.size() ? 1 : 0;
        world.reachedIf(failed > 0 && failed < results.size(), RarePath.BATCH_PARTLY_FAILED);
        probeFailed = false;
        return results;
    }

    private <T> void deliverLate(Supplier<List<ItemResult<T>>> item) {
        timeline.after(
                dice.upToMillis(lateness()),
                () -> world.reachedIf(
                        item.get().get(0).get() instanceof Outcome.Voided, RarePath.ITEM_AFTER_ITS_FENCE));
    }

    private <T> ItemResult<T> resultOf(ItemFate fate, ItemResult<T> answer, Optional<T> conflict) {
        return switch (fate) {
            case ANSWERED -> answer;
            case IN_CONFLICT -> new ItemResult.Answered<>(conflict.orElseThrow());
            case REFUSED -> refused();
            case REJECTED -> new ItemResult.Failed<>(new StoreRejectedException("damaged"));
            case REPLY_LOST -> world.defect == Defect.NO_DOUBT_OF_ITEMS ? refused() : unknown();
            case LOST, OUT_OF_REACH, DELAYED -> unknown();
        };
    }

    private static <T> ItemResult<T> refused() {
        return new ItemResult.Failed<>(new StoreUnavailableException("refused"));
    }

    private static <T> ItemResult<T> unknown() {
        return new ItemResult.Failed<>(new OutcomeUnknownException("no reply"));
    }

    private int lateness() {
        return dice.oneIn(3) ? LONGEST_DELAY_MILLIS / 2 : 2 * PATIENCE_MILLIS;
    }

    @Override
    public Cell create(NewCell cell, Deadline deadline) {
        reach(cell.key(), true);
        return send(() -> server.create(cell, deadline));
    }

    @Override
    public Outcome apply(Change change, Deadline deadline) {
        noteSent(change);
        boolean locked = world.troubles.of(change.key()) == Troubles.Kind.LOCKED;
        if (locked ? dice.oneIn(2) : dice.strikes(Fault.WRITE_CONFLICT)) {
            return send(Outcome.Conflict::new);
        }
        reach(change.key(), true);
        return send(changeDelay, () -> server.apply(change, deadline), Link::unlessRefusal);
    }

    @Override
    public Map<String, Cell> read(Set<String> keys, Deadline deadline) {
        List<String> all = new ArrayList<>(keys);
        if (all.size() < 2 || !dice.strikes(Fault.READ_TORN)) {
            return readAtOnce(all, deadline);
        }
        Collections.rotate(all, dice.between(0, all.size()));
        int cut = dice.between(1, all.size() - 1);
        Map<String, Cell> cells = readAtOnce(all.subList(0, cut), deadline);
        cells.putAll(readAtOnce(all.subList(cut, all.size()), deadline));
        return cells;
    }

    private Map<String, Cell> readAtOnce(List<String> keys, Deadline deadline) {
        keys.forEach(key -> reach(key, false));
        try {
            return send(() -> server.read(new LinkedHashSet<>(keys), deadline));
        } catch (StoreUnavailableException | OutcomeUnknownException e) {
            probeFailed |= keys.contains(World.KEYS.prefix() + "probe");
            throw e;
        }
    }

    @Override
    public Optional<Snapshot> snapshot(String key, Set<String> marks, Deadline deadline) {
        reach(key, false);
        return send(() -> server.snapshot(key, marks, deadline));
    }

    @Override
    public int batchSize() {
        return server.batchSize();
    }

    @Override
    public List<ItemResult<Outcome>> applyAll(List<Change> changes, Deadline deadline) {
        changes.forEach(this::noteSent);
        try {
            return sendAll(
                    changes, Change::key, Optional.of(new Outcome.Conflict()), some -> server.applyAll(some, deadline));
        } catch (OutcomeUnknownException e) {
            world.reached(RarePath.BATCH_REPLY_LOST);
            throw e;
        }
    }

    @Override
    public List<ItemResult<Cell>> createAll(List<NewCell> cells, Deadline deadline) {
        world.reached(RarePath.CREATIONS_BATCHED);
        return sendAll(cells, NewCell::key, Optional.empty(), some -> server.createAll(some, deadline));
    }

    @Override
    public List<ItemResult<Optional<Snapshot>>> snapshotAll(List<Lookup> lookups, Deadline deadline) {
        world.reached(RarePath.LOOKUPS_BATCHED);
        return sendAll(lookups, Lookup::key, Optional.empty(), some -> server.snapshotAll(some, deadline));
    }

    @Override
    public Page<Cell> cells(String prefix, Optional<String> cursor, Deadline deadline) {
        return send(() -> server.cells(prefix, cursor, deadline));
    }

    @Override
    public Page<Cell> readableCells(String prefix, Optional<String> cursor, ScanListener listener, Deadline deadline) {
        onListing.accept(prefix);
        return send(() -> server.readableCells(prefix, cursor, listener, deadline));
    }

    @Override
    public List<ItemResult<Boolean>> mayHaveMarks(List<Cell> cells, Deadline deadline) {
        return sendAll(cells, Cell::key, Optional.empty(), some -> server.mayHaveMarks(some, deadline));
    }

    @Override
    public Page<Mark> marks(String key, long epoch, Optional<String> cursor, Deadline deadline) {
        reach(key, false);
        return send(() -> server.marks(key, epoch, cursor, deadline));
    }

    @Override
    public boolean remove(String key, long epoch, Deadline deadline) {
        reach(key, true);
        return send(() -> server.remove(key, epoch, deadline));
    }

    @Override
    public Reclaimed reclaim(String prefix, Instant now, Optional<String> cursor, Deadline deadline) {
        return send(() -> server.reclaim(prefix, now, cursor, deadline));
    }

    @Override
    public Reclaimed reclaimWithin(
            String prefix,
            ReclaimScope scope,
            Instant now,
            Optional<String> cursor,
            ScanListener listener,
            Deadline deadline) {
        return send(() -> server.reclaimWithin(prefix, scope, now, cursor, listener, deadline));
    }

    @Override
    public Optional<Subscription> watch(String key, Runnable onChange) {
        return server.watch(key, () -> {
            if (!dice.strikes(Fault.SIGNAL_LOST)) {
                timeline.after(dice.upToMillis(2), onChange);
            }
        });
    }

    @Override
    public boolean comparesAndSwaps() {
        return server.comparesAndSwaps();
    }

    @Override
    public String scheme() {
        return server.scheme();
    }

    @Override
    public String location() {
        return server.location();
    }

    @Override
    public void close() {}
}
