package io.counters.bench.parts;

import io.counters.LatchOptions;
import io.counters.bench.clients.Library;
import io.counters.bench.load.Contender;
import io.counters.bench.load.Score;
import io.counters.bench.load.Shape;
import io.counters.bench.report.Figure;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** Sixteen clients of one thread count named tasks down on a sharded latch, against a latch of one record. */
final class ShardedLatch {
    private static final int SHARDS = 256;

    private ShardedLatch() {}

    static void run(Trial trial) throws Exception {
        LatchOptions plain = LatchOptions.defaults();
        List<Score> scores = trial.compare(
                        trial.pace(),
                        Set.of(Shape.CLIENTS),
                        contender(trial, "one-record", plain),
                        contender(trial, "sharded", plain.withShards(SHARDS)))
                .values()
                .iterator()
                .next();
        Score one = scores.get(0);
        Score sharded = scores.get(1);
        trial.report(
                Shape.CLIENTS + ", " + SHARDS + " shards",
                List.of(
                        Figure.of("countDowns/s", sharded.rate()),
                        Figure.of("one record's countDowns/s", one.rate()),
                        Figure.of("ratio", sharded.rate() / one.rate()).atLeast(3),
                        Figure.of("p99 ms", sharded.p99Millis()).atMost(100),
                        Figure.of("one record's p99 ms", one.p99Millis())));
    }

    private static Contender contender(Trial trial, String name, LatchOptions options) {
        var lastTask = new AtomicLong();
        return Library.namedCountDowns(name, trial.uri(), options, () -> "task-" + lastTask.incrementAndGet());
    }
}
