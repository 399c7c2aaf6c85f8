package io.counters.core.latch;

import io.counters.core.call.Call;
import io.counters.core.latch.Parts.Role;
import io.counters.core.text.Subject;
import io.counters.core.text.Text;
import io.counters.core.write.Draft;
import io.counters.core.write.Engine;
import io.counters.core.write.IfAbsent;
import io.counters.core.write.Operation;
import io.counters.spi.Cell;
import io.counters.spi.NewCell;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * An XDC latch: a head that never changes, and {@link Parts} that each site writes for itself. Whatever has not
 * replicated yet is missing from a read, so a count-down is only ever seen late, never early.
 */
record SpanningLatch(Engine engine, Subject subject, Cell head, Definition definition, String site) implements Latch {
    @Override
    public List<String> keys() {
        Stream<String> parts = Arrays.stream(Role.values()).flatMap(role -> keys(role).stream());
        return Stream.concat(Stream.of(head.key()), parts).toList();
    }

    @Override
    public List<String> taskKeys(Stage stage) {
        return keys(Role.of(stage));
    }

    private List<String> keys(Role role) {
        return definition.sites().stream()
                .map(each -> Parts.key(engine.keys(), head, role, each))
                .toList();
    }

    private String ownKey(Role role) {
        return Parts.key(engine.keys(), head, role, site);
    }

    /** The write itself checks this site's cell, but a repeat must be known sooner, or it would renew the latch. */
    private List<String> keysToReadFirst(Role role) {
        return keys(role).stream()
                .filter(key -> definition.lifetime().isPresent() || !key.equals(ownKey(role)))
                .toList();
    }

    @Override
    public boolean mayBeOver() {
        return definition.lifetime().isPresent();
    }

    @Override
    public CompletableFuture<Progress> progress(Call call, Map<String, Cell> cells) {
        Parts seen = parts(cells);
        if (headIn(cells).isPresent() && !seen.isExpired(engine.context().now()) && seen.leastCount() > 0) {
            return CompletableFuture.completedFuture(new Progress(false, "", seen.abortReason()));
        }

        return describe(call).thenApply(now -> new Progress(now.count() == 0, "", now.abortReason()));
    }

    /**
     * Evidence of work done is read before evidence of work begun. So whatever a finished task began at this site is
     * seen too, and the count is never less than it really was at the second read.
     */
    @Override
    public CompletableFuture<Description> describe(Call call) {
        return engine.calls().job(call, () -> {
            Parts first = read(call);
            Tasks tasks = new Tasks(engine, this);
            long change = first.total(Role.ANONYMOUS);
            if (definition.upDown()) {
                Set<String> finished = tasks.all(call, first.cells(), Stage.FINISHED);
                Parts second = read(call);
                // Read again, since the cell of started tasks may have come into being during the second read.
                Set<String> pending = tasks.all(call, read(call).cells(), Stage.STARTED);
                pending.removeAll(finished);
                change += second.value(Role.ANONYMOUS, site) - first.value(Role.ANONYMOUS, site) + pending.size();
            } else {
                change -= first.hasOneFinisher()
                        ? first.total(Role.FINISHED)
                        : tasks.all(call, first.cells(), Stage.FINISHED).size();
            }
            // Last of all, since a deletion under way would have looked like tasks that were never started.
            Parts last = read(call);
            return new Description(
                    head,
                    definition,
                    last.countAfter(change),
                    last.perSite(),
                    failures(call, last),
                    last.lastWrite(),
                    last.abortReason());
        });
    }

    /** Blocks. A task may have failed at two sites, and counts once. */
    private Failures failures(Call call, Parts parts) {
        List<Cell> cells = parts.finishers().stream().filter(Failures::areIn).toList();
        Failures sum = Failures.in(cells);
        if (cells.size() <= 1) {
            return sum;
        }
        Set<String> failed = new Tasks(engine, this).all(call, parts.cells(), Stage.FAILED);
        requireLive(call);
        return new Failures(failed.size(), sum.last());
    }

    @Override
    public CompletableFuture<Counted> countDown(Call call) {
        return countAnonymous(call, -1).thenApply(counted -> new Counted(List.of(), true));
    }

    @Override
    public CompletableFuture<Counted> report(Call call, Report report) {
        return unlessAborted(call, parts -> {
                    Set<String> known = new Tasks(engine, this)
                            .among(call, keysToReadFirst(Role.FINISHED), Stage.FINISHED, report.tasks());
                    Report rest = report.of(report.tasks().stream()
                            .filter(task -> !known.contains(task))
                            .toList());
                    if (!rest.tasks().isEmpty()) {
                        renew(call, parts);
                    }
                    return rest;
                })
                .thenCompose(rest -> rest.tasks().isEmpty()
                        ? CompletableFuture.completedFuture(rest.tasks())
                        : write(call, Role.FINISHED, rest.marks(), draft -> rest.addTo(draft, call)))
                .thenApply(added -> new Counted(added, !added.isEmpty()));
    }

    @Override
    public CompletableFuture<?> countUp(Call call) {
        return countAnonymous(call, 1);
    }

    /** There is no floor here: the count-up that a count-down answers may not have replicated yet. */
    private CompletableFuture<Boolean> countAnonymous(Call call, long delta) {
        return unlessAborted(call, parts -> epochToRenew(call, parts))
                .thenCompose(renewed -> write(call, Role.ANONYMOUS, List.of(), draft -> {
                    renewed.ifPresent(epoch ->
                            Lifetime.renew(draft, call, epoch, engine.context().token()));
                    Latch.add(draft, call, delta);
                    return true;
                }));
    }

    @Override
    public CompletableFuture<List<Start>> countUp(Call call, List<String> tasks) {
        record Known(Set<String> started, Set<String> finished) {}
        Tasks reader = new Tasks(engine, this);
        List<String> marks = tasks.stream().map(Stage.STARTED::mark).toList();
        return unlessAborted(call, parts -> {
                    Known known = new Known(
                            reader.among(call, keysToReadFirst(Role.STARTED), Stage.STARTED, tasks),
                            reader.finishedAmong(call, tasks));
                    if (tasks.stream()
                            .anyMatch(task -> !known.started().contains(task)
                                    && !known.finished().contains(task))) {
                        renew(call, parts);
                    }
                    return known;
                })
                .thenCompose(known -> write(call, Role.STARTED, marks, draft -> {
                    List<Start> starts = tasks.stream()
                            .map(task -> Start.of(
                                    known.started().contains(task) || Stage.STARTED.isRecorded(draft, task),
                                    known.finished().contains(task)))
                            .toList();
                    Latch.recordStarts(draft, call, tasks, starts);
                    return starts;
                }));
    }

    @Override
    public CompletableFuture<?> abort(Call call, String reason) {
        requireOwnSite(call);
        return describe(call)
                .thenCompose(now -> now.abortReason().isPresent() || (now.count() == 0 && !now.isUpDown())
                        ? CompletableFuture.completedFuture(false)
                        : write(call, Role.ANONYMOUS, List.of(), draft -> Latch.recordAbort(draft, reason)));
    }

    /** Blocks. It counts nothing, so its loss leaves the call in no doubt. */
    private void renew(Call call, Parts seen) {
        epochToRenew(call, seen)
                .ifPresent(epoch -> prepare(call, Map.of(), draft -> {
                    Lifetime.renew(draft, call, epoch, engine.context().token());
                    return true;
                }));
    }

    /** Blocks. If the latch expires, returns the epoch of an anonymous cell that was made before the head went. */
    private Optional<Long> epochToRenew(Call call, Parts seen) {
        return definition
                .lifetime()
                .map(lifetime -> seen.renewed(site).map(Cell::epoch).orElseGet(() -> {
                    long epoch = prepare(call, Map.of(), draft -> {
                        draft.requireCell();
                        return draft.epoch();
                    });
                    read(call);
                    return epoch;
                }));
    }

    /** Blocks. A new cell carries the declaration from the start, since a blank one would pass for a recent write. */
    private boolean declareExpired(Call call, Parts seen, Instant now) {
        return prepare(call, Map.of(Lifetime.EXPIRED, now.toString()), draft -> {
            draft.requireCell();
            return Lifetime.declareOver(draft, seen.renewal(site), now);
        });
    }

    private <T> CompletableFuture<T> unlessAborted(Call call, Function<Parts, T> then) {
        requireOwnSite(call);
        return engine.calls().job(call, () -> {
            Parts parts = read(call);
            Latch.requireNotAborted(call, parts.abortReason());
            return then.apply(parts);
        });
    }

    private void requireOwnSite(Call call) {
        if (!definition.sites().contains(site)) {
            throw new IllegalStateException(call.describe("it is an " + definition + ", and this client's site, "
                    + Text.quoted(site) + ", can only read it; give the builder one of those sites"));
        }
    }

    private <R> CompletableFuture<R> write(Call call, Role role, List<String> marks, Function<Draft, R> body) {
        return engine.queues().submit(call, ownKey(role), Operation.of(marks, body, blank(role, Map.of())));
    }

    private <R> R prepare(Call call, Map<String, String> attributesIfNew, Function<Draft, R> body) {
        Operation<R> operation = Operation.of(body, blank(Role.ANONYMOUS, attributesIfNew));
        return engine.calls().join(call, engine.queues().prepare(call, ownKey(Role.ANONYMOUS), operation));
    }

    private <R> Function<Instant, IfAbsent<R>> blank(Role role, Map<String, String> attributes) {
        return now -> new IfAbsent.StartFrom<>(new NewCell(ownKey(role), 0, attributes, now, Optional.empty()));
    }

    private Parts parts(Map<String, Cell> cells) {
        Map<String, Cell> own = new HashMap<>();
        keys().stream().filter(cells::containsKey).forEach(key -> own.put(key, cells.get(key)));
        return new Parts(engine.keys(), head, definition, own);
    }

    @Override
    public Map<String, Cell> readCells(Call call) {
        return read(call).cells();
    }

    /** Reads every cell. Before it says that the latch has expired, it makes sure that it stays so. */
    private Parts read(Call call) {
        Instant now = engine.context().now();
        Parts parts = parts(engine.cells().read(call, keys()));
        boolean exists = headIn(parts.cells()).isPresent();
        if (exists && !parts.isExpired(now)) {
            return parts;
        }
        if (exists
                && !parts.isDeclaredExpired()
                && definition.sites().contains(site)
                && !declareExpired(call, parts, now)) {
            return read(call);
        }
        // Removing the head at another site could, once replicated, take the home site's next latch with it.
        if (!exists || site.equals(definition.home())) {
            Latch.removeRemains(engine, call, this::delete);
        }
        throw Latch.gone(call);
    }

    /**
     * Leaves other sites' cells to them. If their removal replicated ahead of the head's, that site would see its own
     * count-ups vanish, and its waiters would take that for zero.
     */
    @Override
    public void delete(Call call) {
        Map<String, Cell> cells = engine.cells().read(call, keys());
        headIn(cells).ifPresent(cell -> engine.cells().delete(call, cell));
        parts(cells).of(site).forEach(cell -> engine.cells().delete(call, cell));
    }
}
