package io.counters.core.latch;

import static java.util.stream.Collectors.toMap;

import io.counters.StoreUnavailableException;
import io.counters.Subscription;
import io.counters.core.call.Call;
import io.counters.core.call.Calls;
import io.counters.core.call.Context;
import io.counters.core.store.Attempts;
import io.counters.core.store.Recent;
import io.counters.core.text.Subject;
import io.counters.core.thread.Scheduler;
import io.counters.core.write.Engine;
import io.counters.spi.Cell;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * All of one client's waits. A latch has one watch and one place in the poll however many wait on it, and the latches
 * that are due are read together, by one job at a time. If that read fails, each is read apart until it answers, so
 * that an unreachable latch holds up no other. Thread-safe.
 */
final class Waiters {
    /** A watch can end without a word, so a slow poll stays behind it. */
    private static final long INTERVAL_BEHIND_WATCH = TimeUnit.SECONDS.toNanos(2);

    /** Confirming an XDC latch's zero reads every task, which may take this many timeouts. */
    private static final int SCAN_TIMEOUTS = 30;

    private static final int REMEMBERED_FAILURES = 10_000;

    /** A read of one latch, and the waiters that had arrived before it began, each with the look that it awaits. */
    private record Poll(PolledLatch polled, Map<Waiter, CompletableFuture<Void>> waiters) {}

    private final Engine engine;
    private final Context context;
    private final Subject namespace;
    private final long longestInterval;
    private final Zeros zeros;
    private final Map<Long, PolledLatch> byEpoch = new LinkedHashMap<>();
    /** The epochs of the latches to read apart. They outlast the waits, which may be shorter than a read. */
    private final Set<Long> apart = Collections.newSetFromMap(Recent.map(REMEMBERED_FAILURES));

    private @Nullable Subscription timer;
    private @Nullable Call sharedRead;
    private boolean polling;

    Waiters(Engine engine, Subject namespace, Zeros zeros, Duration longestInterval) {
        this.zeros = zeros;
        this.engine = engine;
        this.context = engine.context();
        this.namespace = namespace;
        this.longestInterval = longestInterval.toNanos();
        context.meters().gauge("counters.latch.waiters", "Waits under way", Tags.empty(), this::count);
        context.meters().secondsGauge("counters.latch.longest.wait", "The oldest wait under way", this::longestWait);
    }

    Zeros zeros() {
        return zeros;
    }

    long longestInterval() {
        return longestInterval;
    }

    private synchronized int count() {
        return byEpoch.values().stream()
                .mapToInt(polled -> polled.waiters.size())
                .sum();
    }

    private synchronized double longestWait() {
        long now = context.nanoTime();
        long nanos = byEpoch.values().stream()
                .flatMap(polled -> polled.waiters.stream())
                .mapToLong(waiter -> now - waiter.beganNanos())
                .max()
                .orElse(0);
        return nanos / 1e9;
    }

    void add(Latch latch, Waiter waiter) {
        PolledLatch polled;
        boolean first;
        synchronized (this) {
            polled = byEpoch.computeIfAbsent(latch.head().epoch(), epoch -> new PolledLatch(latch, longestInterval));
            first = polled.waiters.isEmpty();
            polled.waiters.add(waiter);
        }
        if (first) {
            watch(polled);
        }
        urge(latch);
        Calls.whenDone(waiter.done(), (result, failure) -> leave(polled, waiter));
    }

    /** Outside the lock, since the store may signal while it holds one of its own. */
    private void watch(PolledLatch polled) {
        for (String key : polled.latch.keys()) {
            engine.requests().watch(key, () -> urge(polled.latch)).ifPresent(watch -> {
                Calls.whenDone(polled.over, (result, failure) -> watch.close());
                synchronized (this) {
                    polled.slowTo(INTERVAL_BEHIND_WATCH);
                }
            });
        }
    }

    private void leave(PolledLatch polled, Waiter waiter) {
        synchronized (this) {
            polled.waiters.remove(waiter);
            if (!polled.waiters.isEmpty()) {
                return;
            }
            byEpoch.remove(polled.latch.head().epoch());
            if (polled.call != null) {
                polled.call.end();
            }
            if (byEpoch.isEmpty() && sharedRead != null) {
                sharedRead.end();
            }
        }
        polled.over.complete(null);
    }

    /** Has the latch read again at once, if anyone waits on it. */
    synchronized void urge(Latch latch) {
        PolledLatch polled = byEpoch.get(latch.head().epoch());
        if (polled != null) {
            polled.urge();
            wake();
        }
    }

    private synchronized void wake() {
        if (!polling) {
            polling = true;
            context.scheduler().execute(Scheduler.Pool.JOBS, this::pollWhileDue);
        }
    }

    private void pollWhileDue() {
        for (List<Poll> polls = nextPolls(); !polls.isEmpty(); polls = nextPolls()) {
            List<Poll> together = new ArrayList<>();
            for (Poll poll : polls) {
                if (apart.contains(poll.polled().latch.head().epoch())) {
                    readApart(poll);
                } else {
                    together.add(poll);
                }
            }
            if (!together.isEmpty()) {
                readTogether(together);
            }
        }
    }

    /** Returns the latches to read now. If there are none, the job is over and a timer is set for the next. */
    private synchronized List<Poll> nextPolls() {
        long now = context.nanoTime();
        OptionalLong wait = byEpoch.values().stream()
                .flatMapToLong(polled -> polled.dueIn(now).stream())
                .min();
        if (wait.isEmpty() || wait.getAsLong() > 0) {
            polling = false;
            if (timer != null) {
                timer.close();
            }
            wait.ifPresent(nanos -> timer = context.scheduler().schedule(nanos, this::wake));
            return List.of();
        }
        return byEpoch.values().stream()
                .filter(polled -> polled.isNearlyDue(now))
                .map(Waiters::beginRead)
                .toList();
    }

    private static Poll beginRead(PolledLatch polled) {
        polled.beginRead();
        Map<Waiter, CompletableFuture<Void>> waiters = new LinkedHashMap<>();
        polled.waiters.forEach(waiter -> waiters.put(waiter, waiter.look()));
        return new Poll(polled, waiters);
    }

    private void readTogether(List<Poll> polls) {
        Duration oneAttempt = Duration.ofNanos(Attempts.firstAllowance(context.timeout()));
        Call call = engine.calls().background(namespace, oneAttempt);
        synchronized (this) {
            sharedRead = call;
        }
        List<String> keys = polls.stream()
                .flatMap(poll -> poll.polled().latch.keys().stream())
                .toList();
        Map<String, Cell> cells;
        try {
            cells = engine.cells().read(call, keys);
        } catch (RuntimeException | Error e) {
            polls.forEach(this::readApart);
            return;
        }
        polls.forEach(poll -> judge(poll, cells));
    }

    private void readApart(Poll poll) {
        Latch latch = poll.polled().latch;
        apart.add(latch.head().epoch());
        Call call = callFor(poll.polled(), context.timeout());
        List<CompletableFuture<Optional<Cell>>> reads =
                latch.keys().stream().map(key -> engine.reads().read(call, key)).toList();
        Calls.whenDone(CompletableFuture.allOf(reads.toArray(CompletableFuture<?>[]::new)), (all, failure) -> {
            if (failure == null) {
                apart.remove(latch.head().epoch());
                judge(
                        poll,
                        reads.stream().flatMap(read -> read.join().stream()).collect(toMap(Cell::key, cell -> cell)));
            } else {
                finish(poll, null, failure);
            }
        });
    }

    private void judge(Poll poll, Map<String, Cell> cells) {
        Call call = callFor(poll.polled(), context.timeout().multipliedBy(SCAN_TIMEOUTS));
        Calls.whenDone(
                CompletableFuture.completedFuture(cells)
                        .thenCompose(read -> poll.polled().latch.progress(call, read)),
                (progress, failure) -> finish(poll, progress, failure));
    }

    /** Returns a call that ends with the latch's last wait. */
    private synchronized Call callFor(PolledLatch polled, Duration limit) {
        Call call = engine.calls().background(polled.latch.subject(), limit);
        polled.call = call;
        if (polled.waiters.isEmpty()) {
            call.end();
        }
        return call;
    }

    private void finish(Poll poll, Latch.@Nullable Progress progress, @Nullable Throwable failure) {
        Call call = engine.calls().background(poll.polled().latch.subject());
        if (progress != null) {
            zeros.saw(poll.polled().latch.head(), progress.zeroToken());
            poll.waiters().forEach((waiter, look) -> {
                waiter.observe(poll.polled().latch, progress, zeros);
                look.complete(null);
            });
        } else if (failure instanceof StoreUnavailableException) {
            if (!poll.polled().over.isDone()) {
                engine.health().backgroundError(call, failure);
            }
        } else if (failure != null) {
            poll.waiters().keySet().forEach(waiter -> waiter.done().completeExceptionally(call.explain(failure)));
        }
        synchronized (this) {
            poll.polled().endRead(context);
            if (progress == null) {
                // Whoever asked for this read has not had it.
                poll.polled().retrySoon(context);
            }
            wake();
        }
    }
}
