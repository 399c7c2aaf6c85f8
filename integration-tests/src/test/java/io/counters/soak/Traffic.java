package io.counters.soak;

import static io.counters.soak.LastingData.orGone;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.counters.AtomicLongOptions;
import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.LatchOptions;
import io.counters.ShardedCounterOptions;
import io.counters.soak.Notes.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * Writes what soon expires, at a fixed rate whatever the store does, and checks each thing shortly before its end. Each
 * call has a thread of its own, so a slow one holds back no other.
 */
final class Traffic {
    private static final Duration GAP = Duration.ofMillis(120);
    private static final Duration LIFE = Duration.ofSeconds(10);
    private static final Duration CHECK_AFTER = Duration.ofSeconds(9);
    private static final int ACCOUNTS = 4;
    private static final long HEARTBEATS = Long.MAX_VALUE / 2;

    private final Counters counters;
    private final Notes notes;
    private final Supplier<Phase> phase;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final ExecutorService callers = Executors.newCachedThreadPool();
    private final AtomicLong accountAdds = new AtomicLong();
    private final AtomicLong totalAdds = new AtomicLong();
    private final AtomicLong heartbeats = new AtomicLong();

    /** It outlives its first expiry only because it is written all the time. */
    private final DistributedCountDownLatch heartbeat;

    Traffic(Counters counters, Notes notes, Supplier<Phase> phase) {
        this.counters = counters;
        this.notes = notes;
        this.phase = phase;
        var options = LatchOptions.defaults().withExpireAfterWrite(Duration.ofMinutes(1));
        heartbeat = counters.createCountDownLatch("heartbeat", HEARTBEATS, options);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    void start() {
        List<LongConsumer> kinds =
                List.of(this::atomicLong, this::sharded, this::latch, this::key, this::shardedKey, this::heartbeat);
        var ticks = new AtomicLong();
        Runnable tick = () -> {
            long number = ticks.getAndIncrement();
            LongConsumer kind = kinds.get((int) (number % kinds.size()));
            // Or the stores' calls would meet, or miss each other, in the same way throughout a run.
            long offset = ThreadLocalRandom.current().nextLong(GAP.toNanos());
            after(Duration.ofNanos(offset), () -> kind.accept(number / kinds.size()));
        };
        timer.scheduleAtFixedRate(tick, 0, GAP.toMillis(), MILLISECONDS);
    }

    /** Lets the calls under way end, and checks the totals of the counters that they all wrote. */
    void finish() throws InterruptedException {
        timer.shutdownNow();
        timer.awaitTermination(1, TimeUnit.MINUTES);
        callers.shutdown();
        if (!callers.awaitTermination(2, TimeUnit.MINUTES)) {
            notes.error("the traffic", "some calls never ended");
        }
        long inAccounts = 0;
        for (int account = 0; account < ACCOUNTS; account++) {
            inAccounts += counters.atomicLong("account-" + account).get();
        }
        notes.check("the accounts", accountAdds.get(), inAccounts);
        notes.check(
                "the total", totalAdds.get(), counters.shardedCounter("total").sum());
        notes.check("the heartbeat", HEARTBEATS - heartbeats.get(), orGone(heartbeat::getCount));
    }

    private void atomicLong(long serial) {
        String name = "window-" + serial;
        var counter = counters.atomicLong(name, AtomicLongOptions.defaults().withExpireAfterCreate(LIFE));
        Instant began = Instant.now();
        notes.check(name, 1L, timed("create atomic long", () -> counter.add(1, "key")));
        notes.wrote(2);
        checkBeforeExpiry(began, "read atomic long", name, 1L, counter::get);
    }

    private void sharded(long serial) {
        String name = "burst-" + serial;
        var counter =
                counters.shardedCounter(name, ShardedCounterOptions.defaults().withExpireAfterCreate(LIFE));
        Instant began = Instant.now();
        notes.check(name, true, timed("create sharded", () -> counter.add(1, "key")));
        notes.wrote(3);
        checkBeforeExpiry(began, "sum", name, 1L, counter::sum);
    }

    private void latch(long serial) {
        String name = "job-" + serial;
        var options = LatchOptions.defaults().withExpireAfterWrite(LIFE);
        Instant began = Instant.now();
        var latch = timed("create latch", () -> counters.createCountDownLatch(name, 2, options));
        timed("count task", () -> latch.countDown("task"));
        notes.wrote(2);
        checkBeforeExpiry(began, "read task", name, true, () -> orGone(() -> latch.isFinished("task")));
    }

    private void key(long serial) {
        String name = "account-" + serial % ACCOUNTS;
        String key = "key-" + serial;
        var account = counters.atomicLong(name, AtomicLongOptions.defaults().withKeyRetention(LIFE));
        Instant began = Instant.now();
        long result = timed("add key", () -> account.add(1, key));
        accountAdds.incrementAndGet();
        notes.wrote(1);
        checkBeforeExpiry(began, "repeat key", key + " of " + name, result, () -> {
            long repeated = account.add(1, key);
            accountAdds.addAndGet(repeated == result ? 0 : 1);
            return repeated;
        });
    }

    private void shardedKey(long serial) {
        String key = "key-" + serial;
        var total = counters.shardedCounter(
                "total", ShardedCounterOptions.defaults().withKeyRetention(LIFE));
        Supplier<Boolean> add = () -> {
            boolean counted = total.add(1, key);
            totalAdds.addAndGet(counted ? 1 : 0);
            return counted;
        };
        Instant began = Instant.now();
        notes.check(key + " of the total", true, timed("add sharded key", add));
        notes.wrote(1);
        checkBeforeExpiry(began, "repeat sharded key", key + " of the total", false, add);
    }

    private void heartbeat(long unused) {
        timed("count down", () -> {
            heartbeat.countDown();
            return heartbeats.incrementAndGet();
        });
    }

    /** An answer that a stall has delayed until the thing may have expired says nothing. */
    private void checkBeforeExpiry(Instant began, String kind, String what, Object expected, Supplier<?> call) {
        after(Duration.between(Instant.now(), began.plus(CHECK_AFTER)), () -> {
            Object found = timed(kind, call);
            if (Instant.now().isBefore(began.plus(LIFE).minusMillis(1))) {
                notes.check(what, expected, found);
            }
        });
    }

    private <T> T timed(String kind, Supplier<T> call) {
        Phase atStart = phase.get();
        long start = System.nanoTime();
        try {
            return call.get();
        } finally {
            notes.call(atStart, kind, NANOSECONDS.toMicros(System.nanoTime() - start));
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void after(Duration delay, Runnable calls) {
        Runnable noted = () -> {
            try {
                calls.run();
            } catch (RuntimeException e) {
                notes.error("a call", e);
            }
        };
        try {
            timer.schedule(() -> callers.execute(noted), delay.toNanos(), NANOSECONDS);
        } catch (RejectedExecutionException finished) {
            // The run is over, and its last writes go unchecked but for the totals.
        }
    }
}
