package io.counters.soak;

import io.counters.AtomicLongOptions;
import io.counters.Counters;
import io.counters.LatchNotFoundException;
import io.counters.LatchOptions;
import io.counters.ShardedCounterOptions;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** Data that is written before a soak, left alone throughout, and checked after it. Half is permanent, and half expires much later. */
record LastingData(Counters counters, Notes notes) {
    static final String GONE = "no such latch";

    private static final int EACH_KIND = 10;
    private static final Duration LIFE = Duration.ofDays(30);

    void write() {
        for (int i = 0; i < EACH_KIND; i++) {
            var atomic = AtomicLongOptions.defaults().withKeyRetention(LIFE);
            var sharded = ShardedCounterOptions.defaults().withKeyRetention(LIFE);
            var latch = LatchOptions.defaults();
            if (i % 2 == 1) {
                atomic = atomic.withExpireAfterCreate(LIFE);
                sharded = sharded.withExpireAfterCreate(LIFE);
                latch = latch.withExpireAfterWrite(LIFE);
            }
            counters.atomicLong(name(i), atomic).add(i + 1, "key");
            counters.atomicLong(name(i), atomic).add(100);
            counters.shardedCounter(name(i), sharded).add(i + 1, "key");
            counters.createCountDownLatch(name(i), 2 + i, latch).countDown("task");
            counters.idSequence(name(i), 1).next();
            notes.wrote(8);
        }
    }

    void check() {
        for (int i = 0; i < EACH_KIND; i++) {
            String name = name(i);
            var atomic = counters.atomicLong(name);
            notes.check("the atomic long " + name, i + 101L, atomic.get());
            notes.check("the key of the atomic long " + name, i + 1L, atomic.add(i + 1, "key"));
            var sharded = counters.shardedCounter(name);
            notes.check("the sharded counter " + name, i + 1L, sharded.sum());
            notes.check("the key of the sharded counter " + name, false, sharded.add(i + 1, "key"));
            var latch = counters.getCountDownLatch(name);
            notes.check("the latch " + name, i + 1L, orGone(latch::getCount));
            notes.check(
                    "the tasks of " + name,
                    List.of("task"),
                    orGone(() -> latch.finishedTasks().toList()));
            notes.check("the sequence " + name, 2L, counters.idSequence(name, 1).next());
        }
    }

    static Object orGone(Supplier<?> callOnLatch) {
        try {
            return callOnLatch.get();
        } catch (LatchNotFoundException e) {
            return GONE;
        }
    }

    private static String name(int number) {
        return "lasting-" + number;
    }
}
