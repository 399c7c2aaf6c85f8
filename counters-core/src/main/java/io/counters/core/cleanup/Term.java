package io.counters.core.cleanup;

import io.counters.StoreRejectedException;
import io.counters.core.cleanup.Progress.Place;
import io.counters.core.text.Text;
import io.counters.core.thread.Scheduler;
import io.counters.spi.Cell;
import io.counters.spi.DamagedRecord;
import io.counters.spi.Page;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.ScanListener;
import io.counters.spi.StoredFormat;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Takes the scans' steps for as long as this client holds the lease. After each request it rests in proportion to the
 * time that took, so it yields to callers the more, the busier the store is. One thread runs it, and any may end it.
 */
final class Term {
    private static final int ATTEMPTS_PER_CURSOR = 3;
    private static final int MOST_REVISITS = 1_000;

    /** A page of marks and the cell of each. */
    private static final int READS_OF_A_SILENT_STEP = 2_000;

    /** What an empty page counts as. */
    private static final int READS_PER_REQUEST = 10;

    /** What the terms of one client share. */
    record Shared(Timing timing, SiteRule sites, Margin margin, Reports reports, Supplier<Instant> now) {}

    /** A page that held orphans too young to take. The scan itself may not come by again for days. */
    private record Revisit(String scan, Optional<String> cursor, long due) {}

    private record Step(Optional<String> next, long reads, long removed) {}

    private final Shared shared;
    private final Sweep sweep;
    private final Scheduler scheduler;
    private final Pace pace;
    private final Map<String, Scan> scans = new LinkedHashMap<>();
    private final Map<String, Integer> failures = new HashMap<>();
    private final Queue<Revisit> revisits = new ArrayDeque<>();
    private final AtomicBoolean leftAnOrphan = new AtomicBoolean();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private volatile Progress progress;

    Term(Shared shared, Function<ReclaimScope, Sweep> rules, Progress saved) {
        this.shared = shared;
        this.sweep = rules.apply(new Scope());
        this.scheduler = sweep.engine().context().scheduler();
        this.pace = new Pace(shared.timing(), scheduler.nanoTime());
        sweep.scans(shared.sites().coversCounters(sweep.engine().keys())).forEach(scan -> scans.put(scan.name(), scan));
        this.progress = saved.of(List.copyOf(scans.keySet()));
    }

    private final class Scope implements ReclaimScope {
        @Override
        public boolean covers(String key, Optional<Cell> cell) {
            return shared.sites().covers(key, cell);
        }

        @Override
        public boolean coversLeftovers(String key, long epoch) {
            boolean old = shared.margin().hasStayedOrphaned(key, epoch, scheduler.nanoTime());
            leftAnOrphan.compareAndSet(false, !old);
            return old;
        }
    }

    Progress progress() {
        return progress;
    }

    void end() {
        ended.complete(null);
    }

    boolean hasEnded() {
        return ended.isDone();
    }

    /** Returns when it has been ended or interrupted. */
    void run() {
        try {
            while (true) {
                rest(next());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (Ended e) {
            // The next holder repeats the page that was under way.
        } finally {
            end();
        }
    }

    private static final class Ended extends Exception {
        private static final long serialVersionUID = 1L;
    }

    private void rest(long nanos) throws InterruptedException, Ended {
        scheduler.await(ended, nanos);
        if (ended.isDone()) {
            throw new Ended();
        }
    }

    private long restAfterWorkSince(long began) {
        return pace.restAfter(scheduler.nanoTime() - began, began);
    }

    /** Takes a step if one is due, and returns how long to wait before the next. */
    private long next() throws InterruptedException, Ended {
        long now = scheduler.nanoTime();
        Revisit revisit = revisits.peek();
        long untilRevisit = revisit == null ? Long.MAX_VALUE : revisit.due() - now;
        Place place = progress.places().stream()
                .filter(each -> scans.containsKey(each.scan()))
                .min(Comparator.comparingLong(each -> pace.untilStep(each, now)))
                .orElseThrow();
        long wait = Math.min(untilRevisit, pace.untilStep(place, now));
        if (wait > 0) {
            pace.rests();
            return wait;
        }
        try {
            if (untilRevisit <= 0) {
                revisit(revisits.remove());
            } else {
                advance(place);
            }
            return 0;
        } catch (RuntimeException e) {
            shared.reports().failed(e);
            return shared.timing().untilRenewal();
        }
    }

    private void revisit(Revisit page) throws InterruptedException, Ended {
        Step step = step(page.scan(), page.cursor());
        progress = progress.with(pay(progress.place(page.scan()), step));
    }

    private void advance(Place place) throws InterruptedException, Ended {
        String scan = place.scan();
        if (place.cursor().isEmpty()) {
            pace.starts(scan, scheduler.nanoTime());
        }
        leftAnOrphan.set(false);
        Step step;
        try {
            step = step(scan, place.cursor());
        } catch (RuntimeException e) {
            // A store may reject a cursor, or just fail on it. In an outage the lease fails too, which ends the term.
            boolean hopeless =
                    e instanceof StoreRejectedException || failures.merge(scan, 1, Integer::sum) >= ATTEMPTS_PER_CURSOR;
            progress = progress.with(hopeless ? place.restarted() : place);
            throw e;
        }
        failures.remove(scan);
        if (leftAnOrphan.get() && revisits.size() < MOST_REVISITS) {
            revisits.add(new Revisit(
                    scan, place.cursor(), scheduler.nanoTime() + shared.margin().nanos()));
        }
        Place moved = pay(place, step).movedTo(step.next());
        boolean stalled = place.credit() > 0
                && moved.credit() == 0
                && step.removed() == 0
                && step.next().isPresent();
        progress = progress.with(stalled ? moved.stalled() : moved)
                .stepped(scans.keySet(), shared.now().get());
    }

    private Place pay(Place place, Step step) {
        return pace.pay(place, READS_PER_REQUEST + step.reads(), step.removed(), scheduler.nanoTime());
    }

    private Step step(String name, Optional<String> cursor) throws InterruptedException, Ended {
        Scan scan = Objects.requireNonNull(scans.get(name));
        Unreturned unreturned = new Unreturned();
        long began = scheduler.nanoTime();
        if (scan instanceof Scan.OfCells cells) {
            Page<Cell> page = sweep.engine().listings().page(Sweep.OPERATION, scan.prefix(), cursor, unreturned);
            rest(restAfterWorkSince(began));
            List<Cell> suspects =
                    page.items().stream().filter(cell -> isSuspect(cells, cell)).toList();
            long reads = page.items().size() + (long) suspects.size() * cells.readsPerSuspect();
            return new Step(page.next(), reads + unreturned.records.get(), remove(cells, suspects));
        }
        Reclaimed step = sweep.reclaim(scan, cursor, unreturned);
        shared.reports().removed(step.removed());
        rest(restAfterWorkSince(began) / pace.width(began));
        return new Step(
                step.next(), unreturned.told ? unreturned.records.get() : READS_OF_A_SILENT_STEP, step.removed());
    }

    /** Hears of the records that a step read and did not return. */
    private final class Unreturned implements ScanListener {
        private final AtomicLong records = new AtomicLong();
        private volatile boolean told;

        @Override
        public void read(int more) {
            told = true;
            records.addAndGet(more);
        }

        @Override
        public void damaged(DamagedRecord record) {
            records.incrementAndGet();
            shared.reports().damaged(record);
        }
    }

    private boolean isSuspect(Scan.OfCells scan, Cell cell) {
        try {
            return StoredFormat.decode(() -> scan.suspects().test(cell));
        } catch (StoreRejectedException e) {
            shared.reports().damaged(new DamagedRecord(cell.key(), e));
            return false;
        }
    }

    /** Returns how many of the suspects went. */
    private long remove(Scan.OfCells scan, List<Cell> suspects) throws InterruptedException, Ended {
        long removed = 0;
        for (int from = 0; from < suspects.size(); ) {
            long began = scheduler.nanoTime();
            List<Cell> some = suspects.subList(from, Math.min(suspects.size(), from + pace.width(began)));
            List<CompletableFuture<Boolean>> others = new ArrayList<>();
            for (Cell cell : some.subList(1, some.size())) {
                others.add(CompletableFuture.supplyAsync(
                        () -> removes(scan, cell), task -> scheduler.execute(Scheduler.Pool.CLEAN_UP, task)));
            }
            removed += removes(scan, some.get(0)) ? 1 : 0;
            for (CompletableFuture<Boolean> other : others) {
                scheduler.await(other, sweep.engine().calls().timeout().toNanos());
                removed += other.getNow(false) ? 1 : 0;
            }
            from += some.size();
            rest(restAfterWorkSince(began));
        }
        return removed;
    }

    /** A record that the store cannot reach, or has no room to remove, is left for the next pass. */
    private boolean removes(Scan.OfCells scan, Cell cell) {
        try {
            boolean removed = scan.removes().test(cell);
            shared.reports().removed(removed ? 1 : 0);
            return removed;
        } catch (RuntimeException e) {
            shared.reports().failed(" at the record " + Text.quoted(cell.key()), e);
            return false;
        }
    }
}
